from pathlib import Path

import streamlit as st

from core import jobs
from core.prediction.evaluations import outside_workspace
from core.workspace import open_workspace


def form(name: str) -> None:
    workspace = open_workspace()
    with st.form("test", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        folder = st.text_input(
            "Test set", placeholder="This workspace's unseen cases, or another workspace's folder"
        ).strip(' "')
        if not st.form_submit_button("Test this model"):
            return
    test_set = outside_workspace(workspace, Path(folder)).folder if folder else None
    jobs.enqueue(workspace, jobs.EvaluateRequest(model=name, test_set=test_set))
    jobs.start_worker(workspace)
