"""The Labels page: what the reader made of each report, and how far it can be trusted here."""

import streamlit as st

from core.reading.labelling import count_unread, label_from_reports
from core.workspace import open_workspace
from domain.people import Person
from domain.wording import counted
from pages.labels import browsing, sample, site_words
from pages.widgets.sections import title_and_section

SECTIONS = {
    "Reports": browsing.render,
    "Random check": sample.render,
    "Headers and RadLex": site_words.render,
}
READ_UNASKED = 3000  # about a second's work


def render(person: Person) -> None:
    section = title_and_section("Labels", SECTIONS)
    with st.container():
        _catch_up()
    section(person)


def _catch_up() -> None:
    workspace = open_workspace()
    unread = count_unread(workspace)
    if unread > READ_UNASKED:
        st.info(f"The reader or its headers have changed since {counted(unread, 'report')} came in.")
    if 0 < unread <= READ_UNASKED:
        label_from_reports(workspace)
    elif unread and st.button("Read them now", type="primary"):
        bar = st.progress(0.0)

        def show(stage: str, done: int, total: int) -> None:
            if done % 500 == 0:
                bar.progress(done / total, stage)

        label_from_reports(workspace, show)
        st.rerun()
