import streamlit as st

from core.studies.analysed import analysed
from core.workspace import open_workspace
from db import Study
from pages.widgets.document import document
from pages.widgets.markup import markup


def render(study: Study) -> None:
    with st.spinner("Working out the results"):
        results = analysed(open_workspace(), study)
    markup("studies/downloads.html", key="downloads", study=study, exports=results.exports)
    document(results.document, charts_can_wait=True)
