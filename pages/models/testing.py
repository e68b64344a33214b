from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from core import jobs
from core.prediction.evaluations import outside_workspace
from core.workspace import open_workspace
from pages.widgets.activity import start_job


def form(name: str) -> None:
    workspace = open_workspace()
    with st.form("test", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        folder = st.text_input(
            "Test set", placeholder="This workspace's unseen cases, or another workspace's folder"
        ).strip(' "')
        if not st.form_submit_button("Test this model"):
            return
    test_set = outside_workspace(workspace, Path(folder)).folder if folder else None
    start_job(jobs.EvaluateRequest(model=name, test_set=test_set))


def choose[Results](
    own: Mapping[str, Results], others: Mapping[str, Mapping[str, Results]]
) -> tuple[Results, Results | None]:
    """The results on one test set, and a rival's on the same. Each mapping of results is by test set."""
    with st.container(horizontal=True):
        test_set = st.selectbox("Figures on", list(own))
        rivals = {name: theirs[test_set] for name, theirs in others.items() if test_set in theirs}
        rival = st.selectbox(
            "Compared with", list(rivals), index=None, placeholder="Another that was tested on it"
        )
    return own[test_set], rivals[rival] if rival else None
