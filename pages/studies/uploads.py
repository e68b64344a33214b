"""An uploaded table of other systems' texts."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.intake.outside_texts import import_outside_texts
from core.workspace import open_workspace
from pages.widgets.markup import notice
from pages.widgets.uploads import staged

TEXTS_HELP = (
    "CSV, XLSX or JSON Lines. One column says which case (case, accession_number, study_uid or file); then "
    "the columns system and text, or a column of texts for each system. Leave out the patients that a "
    "system was trained on."
)


def import_uploaded_texts(table: UploadedFile) -> list[str]:
    """Returns the systems' names. What was read is told on the next run."""
    with staged(table) as path:
        outside = import_outside_texts(open_workspace(), path)
    st.session_state.imported_texts = str(outside)
    return list(outside.systems)


def tell_what_was_imported() -> None:
    if said := st.session_state.pop("imported_texts", None):
        notice(said, key="imported")
