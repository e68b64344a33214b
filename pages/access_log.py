import streamlit as st

from core.access import log
from core.workspace import open_workspace
from domain.people import Deed, Person
from pages.widgets.markup import markup

SHOWN = 200


def render(person: Person) -> None:
    st.title("Log", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = log.Search(
            st.text_input("Search", placeholder="A user, a case's code or a study"),
            st.segmented_control("Only", list(Deed)),
        )
    markup("log.html", key="log", entries=log.entries(open_workspace(), search, SHOWN), limit=SHOWN)
