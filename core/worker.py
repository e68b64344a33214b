"""Running the queued jobs. An interrupted job is simply run again: it skips what is already done."""

import logging
import os
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import select, update

from core.intake import TableOptions, run_import
from core.jobs import MAX_STARTS, UNFINISHED, ImportRequest, JobKind, end_job, enqueue_prediction
from core.prediction.stored_cases import predict_cases
from core.workspace import Workspace
from db import Job
from domain.errors import CoxaError
from domain.progress import Progress
from domain.records import JobState
from domain.wording import counted

REPORT_SECONDS = 0.5
NICENESS = 10


class _CancelledError(Exception):
    pass


def work_through_queue(workspace: Workspace) -> None:
    if hasattr(os, "nice"):  # the people at the pages come first
        os.nice(NICENESS)
    with FileLock(workspace.folder / "worker.lock"):
        while job := _claim(workspace):
            end_job(workspace, job.id, *_run(workspace, job))


def _claim(workspace: Workspace) -> Job | None:
    """Under the worker's lock, a job that says it is running has lost its process."""
    with workspace.write() as session:
        job = session.scalar(select(Job).where(Job.state.in_(UNFINISHED)).order_by(Job.id).limit(1))
        if job:
            job.state, job.starts = JobState.RUNNING, job.starts + 1
        return job


def _run(workspace: Workspace, job: Job) -> tuple[JobState, dict[str, Any]]:
    try:
        if job.starts > MAX_STARTS:
            raise CoxaError(f"It was interrupted {MAX_STARTS} times; the machine may be short of memory.")
        return JobState.DONE, HANDLERS[JobKind(job.kind)](
            workspace, job.arguments, _reporter(workspace, job.id)
        )
    except _CancelledError:
        return JobState.CANCELLED, {}
    except CoxaError as error:
        return JobState.FAILED, {"summary": str(error)}
    except Exception:
        logging.exception("Job %s failed", job.id)
        return JobState.FAILED, {
            "summary": "It failed unexpectedly; logs/worker.log in the workspace says why."
        }


def _reporter(workspace: Workspace, job_id: int) -> Progress:
    reported_at = -REPORT_SECONDS

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at < REPORT_SECONDS:
            return
        reported_at = time.monotonic()
        running = update(Job).where(Job.id == job_id, Job.state == JobState.RUNNING).returning(Job.id)
        with workspace.write() as session:
            if not session.scalar(running.values(stage=stage, done=done, total=total)):
                raise _CancelledError

    return report


def _import(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    request = ImportRequest(**arguments)
    options = TableOptions(date_order=request.date_order, keep=request.keep)
    outcome = run_import(workspace, request.paths, request.table, options=options, progress=progress)
    if outcome.new_films or outcome.known_films or outcome.rows > outcome.rows_without_films:
        enqueue_prediction(workspace)
    problems = [
        str(replace(problem, source=path.name) if path.is_relative_to(workspace.uploads) else problem)
        for problem in outcome.problems
        for path in [Path(problem.source)]
    ]
    return {"summary": outcome.summary(), "problems": problems}


def _predict(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    predicted = sum(1 for _ in predict_cases(workspace, progress=progress))
    return {"summary": f"Predicted {counted(predicted, 'case')}."}


HANDLERS: dict[JobKind, Callable[[Workspace, dict[str, Any], Progress], dict[str, Any]]] = {
    JobKind.IMPORT: _import,
    JobKind.PREDICT: _predict,
}
