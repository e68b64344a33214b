"""HTML from templates that escape every value, so users' text stays text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from streamlit.components.v2.types import ComponentRenderer

from domain.errors import CoxaError
from domain.wording import counted
from pages.widgets.formats import age_and_sex, describe, details, finding_name, headline, percent

HERE = Path(__file__).parent
PARTS = {
    "review": ("viewer", "room", "review", "suggestions", "summaries"),
    "check": ("check", "suggestions"),
}
TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    each.__name__: each for each in (age_and_sex, counted, describe, details, finding_name, headline, percent)
}


@dataclass(frozen=True)
class Click:
    """A press on an element with `data-action`, and that element's `data-value`."""

    action: str
    value: str


def markup(template: str, *, key: str, **context: object) -> Click | None:
    return mount("markup", key=key, html=TEMPLATES.get_template(template).render(context))


def notice(text: object, *, key: str, problem: bool = False) -> None:
    markup("notice.html", key=key, text=text, problem=problem)


@contextmanager
def showing_refusals(key: str) -> Iterator[None]:
    try:
        yield
    except CoxaError as error:
        notice(error, key=key, problem=True)


def mount(script: str, *, key: str, **data: object) -> Click | None:
    """Runs static/<script>.js on `data`, styled by common.css and static/<script>.css."""
    result = _component(script)(key=key, data=data, on_click_change=lambda: None)
    return Click(**result["click"]) if result.get("click") else None


@cache
def static(name: str) -> str:
    return (HERE / "static" / name).read_text(encoding="utf-8")


@cache
def _component(script: str) -> ComponentRenderer:
    parts = PARTS.get(script, (script,))
    css = "".join(static(f"{part}.css") for part in ("common", *parts))
    return st.components.v2.component(
        f"coxa_{script}",
        html='<div id="root"></div>',
        js="".join(static(f"{part}.js") for part in parts),
        css=css,
    )
