"""The Import page: a source, a table and its columns, a preview, and the jobs."""

from contextlib import ExitStack

import streamlit as st

from core import jobs
from core.intake.preview import preview_import
from core.workspace import open_workspace
from domain.errors import CoxaError
from domain.people import Person, Right
from pages.importing.form import Form, clear
from pages.importing.source import choose_source
from pages.importing.table import choose_table
from pages.widgets.activity import activity, start_job
from pages.widgets.markup import markup, showing_refusals
from pages.widgets.uploads import AFTER_UPLOADS, for_a_job, staged

KINDS = (jobs.JobKind.IMPORT, jobs.JobKind.SCREEN, jobs.JobKind.PREDICT)


def render(person: Person) -> None:
    st.title("Import", anchor=False)
    choices, work = st.columns(2, gap="large")
    form = Form()
    with choices:
        choose_source(form)
        choose_table(form)
        with st.container(horizontal=True, key=AFTER_UPLOADS):
            wants_import = st.button("Import and predict", type="primary")
            wants_preview = st.button("Preview")
        with showing_refusals("import_refused"):
            if (wants_import or wants_preview) and form.is_empty:
                raise CoxaError("Choose films, a folder or a table first.")
            if wants_import:
                _start(form)
            if wants_preview:
                _preview(form)
    with work:
        activity(Right.IMPORT, KINDS, "Imports and predictions")


def _start(form: Form) -> None:
    """The folder and the table are checked first, while the form still holds what was chosen."""
    if missing := next((path for path in form.request([], None).paths if not path.exists()), None):
        raise CoxaError(f"There is no file or folder {missing} on the server.")
    if form.table:
        with staged(form.table) as table:
            table_only = form.request([], table).model_copy(update={"paths": [], "pacs": None})
            preview_import(open_workspace(), table_only)
    start_job(form.request(list(map(for_a_job, form.films)), for_a_job(form.table) if form.table else None))
    clear()


def _preview(form: Form) -> None:
    with ExitStack() as staging, st.spinner("Looking"):
        films = [staging.enter_context(staged(film)) for film in form.films]
        table = staging.enter_context(staged(form.table)) if form.table else None
        preview = preview_import(open_workspace(), form.request(films, table))
    markup("import_preview.html", key="import_preview", preview=preview)
