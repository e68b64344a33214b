import streamlit as st

from core.reading.listing import PAGE_SIZE, View, list_reports
from core.workspace import open_workspace
from domain.people import Person
from pages.labels.report import report_and_form
from pages.widgets.markup import markup


def render(person: Person) -> None:
    listing, detail = st.columns([5, 6], gap="large")
    with listing:
        with st.container(horizontal=True):
            view = st.selectbox("Show", list(View), on_change=_to_start) or View.ALL
            search = st.text_input("Search", placeholder="Case code or words", on_change=_to_start)
        lines, total = list_reports(
            open_workspace(), person, view, search, st.session_state.get("labels_page", 0)
        )
        last = max(0, total - 1) // PAGE_SIZE
        page, ids = min(st.session_state.get("labels_page", 0), last), [line.text_id for line in lines]
        chosen = st.session_state.get("labels_report")
        chosen = chosen if chosen in ids else next(iter(ids), None)
        click = markup(
            "labels/list.html",
            key="reports",
            lines=lines,
            total=total,
            page=page,
            pages=last + 1,
            chosen=chosen,
        )
    if click:
        st.session_state["labels_page" if click.action == "page" else "labels_report"] = int(click.value)
        st.rerun()
    if chosen:
        with detail:
            report_and_form(person, chosen)


def _to_start() -> None:
    st.session_state.labels_page = 0
