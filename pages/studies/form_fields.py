"""Widgets that each edit one entry of a table of settings, in place."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


@dataclass(frozen=True)
class Fields:
    values: dict[str, Any]
    prefix: str  # of the widgets' keys

    def part(self, name: str) -> Fields:
        return Fields(self.values[name], self.key(name))

    def key(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    def text(self, name: str, label: str, **options: Any) -> None:
        self.values[name] = st.text_input(label, self.values[name], key=self.key(name), **options)

    def prose(self, name: str, label: str, **options: Any) -> None:
        self.values[name] = st.text_area(label, self.values[name], key=self.key(name), **options)

    def toggle(self, name: str, label: str) -> None:
        self.values[name] = st.checkbox(label, self.values[name], key=self.key(name))

    def number(
        self, name: str, label: str, *, step: float = 1, empty: str | None = None, **options: Any
    ) -> None:
        """`empty` says what leaving it so means."""
        # Only a widget whose default is None can be emptied, so its first value goes by the session.
        st.session_state.setdefault(
            self.key(name), None if self.values[name] is None else type(step)(self.values[name])
        )
        self.values[name] = st.number_input(
            label,
            value=None,
            step=step,
            format="%g" if isinstance(step, float) else None,
            placeholder=empty,
            key=self.key(name),
            **options,
        )

    def choice(self, name: str, label: str, names: Mapping[Any, str], **options: Any) -> None:
        names = {**names, self.values[name]: names.get(self.values[name], self.values[name])}
        index = list(names).index(self.values[name])
        self.values[name] = st.selectbox(
            label, list(names), index, names.__getitem__, key=self.key(name), **options
        )

    def rows(
        self, name: str, draw: Callable[[Fields, DeltaGenerator], None], new: Mapping[str, Any], adding: str
    ) -> None:
        """A list whose entries can be added, moved up and removed. `draw` gets each one's first line too."""
        entries: list[dict[str, Any]] = self.values[name]
        tags: list[str] = st.session_state.setdefault(self.key(name), [secrets.token_hex(4) for _ in entries])

        def move_up(index: int) -> None:
            entries.insert(index - 1, entries.pop(index))
            tags.insert(index - 1, tags.pop(index))

        def remove(index: int) -> None:
            del entries[index], tags[index]

        def add() -> None:
            naming = next(iter(new))  # its first setting tells an entry from the others
            names = (f"{new[naming]}_{number}" for number in count(1))
            taken = {
                each.get(naming) for rows in self.values.values() if isinstance(rows, list) for each in rows
            }
            entries.append({**new, naming: next(name for name in names if name not in taken)})
            tags.append(secrets.token_hex(4))

        for index, (entry, tag) in enumerate(zip(entries, tags, strict=True)):
            fields = Fields(entry, self.key(f"{name}.{tag}"))
            with st.container(border=True, key=fields.prefix):
                line = st.container(horizontal=True, vertical_alignment="bottom")
                draw(fields, line)
                line.button("Up", key=fields.key("up"), on_click=move_up, args=(index,), disabled=not index)
                sure = line.popover("Remove", key=fields.key("sure"))
                sure.button("Remove it", key=fields.key("remove"), on_click=remove, args=(index,))
        st.button(adding, key=self.key(f"{name}.add"), on_click=add)
