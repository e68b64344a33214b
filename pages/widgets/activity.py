"""A page's jobs, followed live while any is unfinished."""

from collections.abc import Collection

import streamlit as st

from core import jobs
from core.workspace import open_workspace
from domain.people import Right
from pages.session import live
from pages.widgets.markup import markup

REFRESH_SECONDS = 1
JUST_STARTED = "job_just_started"


def start_job(request: jobs.Request) -> None:
    jobs.enqueue(open_workspace(), request)
    jobs.start_worker(open_workspace())
    st.session_state[JUST_STARTED] = True


def activity(right: Right, kinds: Collection[jobs.JobKind], subject: str) -> None:
    workspace = open_workspace()
    was_busy = jobs.has_unfinished_jobs(workspace, kinds)

    def follow() -> None:
        click = markup(
            "jobs.html",
            key="jobs",
            jobs=jobs.recent_jobs(workspace, kinds),
            not_ended=jobs.NOT_ENDED,
            subject=subject,
            just_started=st.session_state.pop(JUST_STARTED, False),
        )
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

    live(follow, right, seconds=REFRESH_SECONDS if was_busy else None)
