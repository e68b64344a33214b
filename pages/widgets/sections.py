"""The switch between a page's sections, beside its title."""

from collections.abc import Mapping

import streamlit as st


def choose_section[Section](sections: Mapping[str, Section], key: str | None = None) -> tuple[str, Section]:
    names = list(sections)
    name = st.segmented_control(
        "Section", names, default=names[0], required=True, key=key, label_visibility="collapsed"
    )
    return name, sections[name]


def title_and_section[Section](title: str, sections: Mapping[str, Section]) -> Section:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        return choose_section(sections)[1]
