"""The reader's accuracy at this site, from a random sample that a researcher checks."""

import streamlit as st

from core.reading.checks import MAX_SAMPLE, current_sample, draw_sample
from core.workspace import open_workspace
from domain.people import Person
from pages.labels.report import report_and_form
from pages.widgets.markup import markup


def render(person: Person) -> None:
    workspace = open_workspace()
    sample = current_sample(workspace, person)
    figures, checking = st.columns([5, 6], gap="large")
    with figures:
        markup("labels/accuracy.html", key="accuracy", sample=sample)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.number_input("Reports", 1, MAX_SAMPLE, 100, step=10, width=150)
            if st.button(
                "Draw a new sample" if sample else "Draw a sample", type="secondary" if sample else "primary"
            ):
                draw_sample(workspace, person, size)
                st.rerun()
    if sample and sample.next_report:
        with checking:
            report_and_form(person, sample.next_report, at_random=True)
