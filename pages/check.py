"""The Check page: suggestions for a report that is pasted or written."""

import streamlit as st

from core.checking.use import checks_in_use
from core.workspace import open_workspace
from domain.people import Person
from pages.widgets.markup import TEMPLATES, markup, mount, showing_refusals


def render(person: Person) -> None:
    st.title("Check a report", anchor=False)
    with showing_refusals("not_loaded"):
        markup("check/in_use.html", key="in_use", checks=checks_in_use(open_workspace().models))
    mount("check", key="check", html=TEMPLATES.get_template("check/editor.html").render())
