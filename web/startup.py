"""What happens when the server starts, however it was started."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st

from core.access.invitations import invite_first_researcher
from core.jobs import has_unfinished_jobs, start_worker
from core.reports.lexicon import default_lexicon
from core.screening.jobs import queue_screening
from core.site import base_url
from core.studies.review.study import review_study
from core.workspace import open_workspace


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # A writer lets go of the interpreter at each statement, and would wait 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    workspace = open_workspace()
    review_study(workspace)  # or making it would be logged as its first user's change
    queue_screening(workspace)
    Thread(target=default_lexicon, daemon=True).start()  # or the first review would wait for it
    if has_unfinished_jobs(workspace):
        start_worker(workspace)
    url = base_url(st.get_option("server.address"), st.get_option("server.port"))
    message = f"\nCoxa is serving {workspace.folder} at {url}\n"
    if link := invite_first_researcher(workspace):
        message += f"\nCreate the first researcher with this one-time link:\n\n  {url}{link}\n"
    print(message, file=sys.stderr, flush=True)
    yield
