"""A page's jobs, followed live while any is unfinished."""

from collections.abc import Collection

import streamlit as st

from core import jobs
from core.workspace import open_workspace
from domain.people import Right
from pages.session import current_person
from pages.widgets.markup import markup

REFRESH_SECONDS = 1


def activity(right: Right, kinds: Collection[jobs.JobKind], subject: str) -> None:
    workspace = open_workspace()
    was_busy = jobs.has_unfinished_jobs(workspace, kinds)

    @st.fragment(run_every=REFRESH_SECONDS if was_busy else None)
    def follow() -> None:
        current_person().require(right)
        recent = jobs.recent_jobs(workspace, kinds)
        click = markup("jobs.html", key="jobs", jobs=recent, not_ended=jobs.NOT_ENDED, subject=subject)
        if click and click.action == "cancel":
            jobs.cancel_job(workspace, int(click.value))
        elif click and click.action == "pause":
            jobs.pause_job(workspace, int(click.value))
        elif click and click.action == "resume":
            jobs.resume_job(workspace, int(click.value))
            jobs.start_worker(workspace)
        elif click:
            jobs.clear_finished_jobs(workspace, kinds)
        if click or was_busy != jobs.has_unfinished_jobs(workspace, kinds):
            st.rerun()

    follow()
