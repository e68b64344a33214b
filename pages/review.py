"""Only the frame. Its script asks web/reviewing.py for each case, and keeps the address."""

from dataclasses import asdict

import streamlit as st

from domain.people import Person
from pages.session import go_to, worklist_filter
from pages.widgets.markup import mount


def render(person: Person) -> None:
    with st.container(key="reading_room"):
        if mount("review", key="review", user_id=person.id, filter=asdict(worklist_filter())):
            go_to("worklist")
