"""Where the films come from."""

import os
from datetime import date

import streamlit as st

from core.intake.accession_lists import accession_numbers
from domain.datasets import CREDITS, FRACATLAS
from domain.intake import PACS_URL, PacsQuery
from pages.importing.form import Form, key
from pages.widgets.markup import notice

FILES, PACS = "Files", "PACS"
FIRST_DAY = date(1990, 1, 1)


def choose_source(form: Form) -> None:
    source = st.segmented_control(
        "Films from", (FILES, PACS, FRACATLAS), default=FILES, required=True, key=key("source")
    )
    if source == FILES:
        label = "Films: DICOM, PNG, JPEG or TIFF, or ZIP files of them"
        form.films = st.file_uploader(label, accept_multiple_files=True, key=key("films"))
        form.folder = st.text_input("Or a file or folder on the server", key=key("folder")).strip(' "')
    elif source == FRACATLAS:
        notice(f"Downloads the set from figshare. {CREDITS[FRACATLAS]}", key="fracatlas")
        form.fracatlas = True
    elif os.environ.get(PACS_URL):
        form.pacs = _query()
    else:
        notice(f"No PACS is set up. Start Coxa with {PACS_URL} set to its DICOMweb address.", key="no_pacs")


def _query() -> PacsQuery:
    days = [
        column.date_input(label, None, FIRST_DAY, "today", key(label), format="YYYY-MM-DD")
        for column, label in zip(st.columns(2), ("From", "To"), strict=True)
    ]
    left, right = st.columns(2)
    description = left.text_input("Description contains", key=key("description"))
    modalities = right.multiselect(
        "Modality", ("CR", "DX", "RG", "OT"), placeholder="CR and DX", key=key("modality")
    )
    numbers = st.text_area(
        "Accession numbers",
        placeholder="One a line. With nothing filled in here or above, the table's numbers are fetched.",
        key=key("accessions"),
    )
    return PacsQuery(days[0], days[1], tuple(modalities), description.strip(), accession_numbers(numbers))
