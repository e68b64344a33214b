"""The table, and what each of its columns is read as."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.intake import TableOptions
from core.intake.columns import KEY_FIELDS
from core.intake.mapping import MEANINGS, read_case_table, save_mapping, saved_mappings, suggest_mapping
from core.tables import Table, is_missing
from core.tables.table import excerpt
from core.workspace import open_workspace
from domain.dates import DateOrder
from domain.intake import KEEP, LEAVE_OUT
from pages.importing.form import Form, key
from pages.widgets.markup import notice, showing_refusals
from pages.widgets.uploads import staged

DATE_ORDERS = {DateOrder.DMY: "Day first", DateOrder.MDY: "Month first"}
WORDS = {LEAVE_OUT: "Leave out", KEEP: "Keep as a covariate", "study_uid": "Study UID", "bmi": "BMI"}
MAX_COLUMNS = 150  # a list for each is more than a page can bear


def choose_table(form: Form) -> None:
    form.table = st.file_uploader(
        "Table of reports, labels and covariates (optional)",
        help="CSV, TSV, XLSX or JSON Lines, with a column that says which case each row is about.",
        key=key("table"),
    )
    if form.table:
        with showing_refusals("table_refused"):
            form.options = _options(_read(form.table), form.table.file_id)
    else:
        st.session_state.pop("import_table", None)


def _read(upload: UploadedFile) -> Table:
    """Once for each upload. A saved mapping's columns help to find the header, too."""
    if st.session_state.get("import_table", ("",))[0] != upload.file_id:
        known = {
            column: LEAVE_OUT for each in saved_mappings(open_workspace()).values() for column in each.columns
        }
        with staged(upload) as path:
            st.session_state.import_table = upload.file_id, read_case_table(path, TableOptions(columns=known))
    table: Table = st.session_state.import_table[1]
    return table


def _options(table: Table, upload_id: str) -> TableOptions:
    saved = {
        name: options for name, options in saved_mappings(open_workspace()).items() if options.fits(table)
    }
    has_key = not set(KEY_FIELDS).isdisjoint(suggest_mapping(table, TableOptions()).values())
    with st.expander("Columns", expanded=bool(saved) or not has_key, key=key(f"columns_{upload_id}")):
        left, right = st.columns(2)
        name = left.selectbox(
            "Saved mapping",
            list(saved),
            # Only one that has settled every column is surely meant for this export.
            index=next(
                (at for at, each in enumerate(saved.values()) if each.columns.keys() >= set(table.columns)),
                None,
            ),
            placeholder="By the columns' names",
            key=key(f"mapping_{upload_id}"),
        )
        start, scope = saved[name] if name else TableOptions(), f"{upload_id}_{name}"
        order = right.selectbox(
            "Dates such as 03/04/2020",
            list(DATE_ORDERS),
            index=list(DATE_ORDERS).index(start.date_order) if start.date_order else None,
            format_func=DATE_ORDERS.__getitem__,
            placeholder="Work it out from the table",
            key=key(f"order_{scope}"),
        )
        columns = suggest_mapping(table, start)
        for column in table.columns[:MAX_COLUMNS]:
            columns[column] = _meaning(table, column, columns[column], scope)
        options = TableOptions(date_order=order, columns=columns)
        _offer_to_save(options)
    return options


def _meaning(table: Table, column: str, suggested: str, scope: str) -> str:
    name, example, choice = st.columns((3, 3, 4), vertical_alignment="center")
    name.text(excerpt(column))
    example.text(
        excerpt(next((row.cells[column] for row in table.rows if not is_missing(row.cells[column])), ""), 18)
    )
    return choice.selectbox(
        column,  # letters, digits and underscores only
        MEANINGS,
        index=MEANINGS.index(suggested),
        format_func=lambda meaning: WORDS.get(meaning) or meaning.replace("_", " ").capitalize(),
        label_visibility="collapsed",
        key=key(f"column_{scope}_{column}"),
    )


def _offer_to_save(options: TableOptions) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name for this mapping", key=key("mapping_name")).strip()
        wanted = st.button("Save mapping")
    if wanted:
        with showing_refusals("mapping_refused"):
            save_mapping(open_workspace(), name, options)
            notice(f"Saved as {name}.", key="mapping_saved")
