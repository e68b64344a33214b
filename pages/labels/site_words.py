"""Teaching the reader this site's section headers, and giving it RadLex."""

import streamlit as st

from core.access.changes import log_file_change
from core.reading.embedding import suggested_kinds
from core.reading.listing import unknown_headers
from core.reading.site import install_radlex, own_headers, radlex_file, set_header
from core.reports.headers import SectionKind
from core.workspace import open_workspace
from domain.people import Person
from domain.wording import counted
from pages.widgets.markup import markup, showing_refusals
from pages.widgets.uploads import staged

CANDIDATES_SHOWN = 30


def render(person: Person) -> None:
    workspace = open_workspace()
    candidates, cases = unknown_headers(workspace, person)
    headers, beside = st.columns([3, 2], gap="large")
    with headers:
        click = markup(
            "labels/headers.html",
            key="headers",
            candidates=candidates[:CANDIDATES_SHOWN],
            suggested=suggested_kinds(workspace.folder, dict(candidates[:CANDIDATES_SHOWN])),
            fallen=len(cases),
            own=own_headers(workspace.folder),
            kinds=list(SectionKind),
        )
    if click:
        _change(click.value, SectionKind(click.action) if click.action != "remove" else None)
    with beside:
        with st.form("header", clear_on_submit=True), showing_refusals("not_added"):
            header, kind = st.text_input("Another header"), st.selectbox("It opens the", list(SectionKind))
            if st.form_submit_button("Add"):
                _change(header, kind)
        _radlex()


def _change(header: str, kind: SectionKind | None) -> None:
    set_header(open_workspace().folder, header, kind)
    log_file_change(open_workspace(), f"header {header}: {kind or 'removed'}")
    st.rerun()


def _radlex() -> None:
    workspace = open_workspace()
    with st.form("radlex", clear_on_submit=True), showing_refusals("not_loaded"):
        file = st.file_uploader("RadLex, as OWL or CSV", help="It adds concepts, and changes no label.")
        if st.form_submit_button("Load") and file:
            with staged(file) as path, st.spinner("Loading"):
                st.success(
                    f"The reader now knows {counted(install_radlex(workspace.folder, path), 'concept')}."
                )
            log_file_change(workspace, "loaded RadLex")
        elif radlex_file(workspace.folder):
            st.caption("RadLex is loaded.")
