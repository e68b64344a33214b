from pathlib import Path

import streamlit as st

from core import jobs
from core.workspace import open_workspace
from domain.dates import DateOrder
from domain.people import Person, Right
from pages.widgets.activity import activity

DATE_ORDERS = {DateOrder.DMY: "Day first", DateOrder.MDY: "Month first"}


def render(person: Person) -> None:
    st.title("Import", anchor=False)
    form, work = st.columns(2, gap="large")
    with form:
        _form()
    with work:
        activity(Right.IMPORT, (jobs.JobKind.IMPORT, jobs.JobKind.PREDICT), "Imports and predictions")


def _form() -> None:
    with st.form("import", clear_on_submit=True, border=False):
        films = st.file_uploader("Films: DICOM, PNG or JPEG", accept_multiple_files=True)
        folder = st.text_input("Or a file or folder on the server").strip(' "')
        table = st.file_uploader(
            "Table of reports, labels and covariates (optional)",
            help="CSV, TSV, XLSX or JSON Lines, with a column accession_number, study_uid, file or case_id.",
        )
        with st.expander("Table options"):
            order = st.selectbox(
                "Dates such as 03/04/2020",
                list(DATE_ORDERS),
                index=None,
                format_func=DATE_ORDERS.__getitem__,
                placeholder="Work it out from the table",
            )
            keep = st.text_input("Other columns to keep as covariates, separated by commas")
        if not st.form_submit_button("Import and predict", type="primary"):
            return
    if not (films or folder or table):
        st.warning("Choose films, a folder or a table first.")
        return
    workspace = open_workspace()
    uploaded_films = jobs.stage_uploads(workspace, ((film.name, film.getvalue()) for film in films))
    uploaded_table = jobs.stage_uploads(workspace, [(table.name, table.getvalue())] if table else [])
    request = jobs.ImportRequest(
        paths=[*uploaded_films, *([Path(folder).expanduser()] if folder else [])],
        table=next(iter(uploaded_table), None),
        date_order=order,
        keep=[column for column in keep.split(",") if column.strip()],
    )
    jobs.enqueue(workspace, request)
    jobs.start_worker(workspace)
