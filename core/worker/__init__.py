"""Running the queued jobs. An interrupted job is simply run again: it skips what is already done."""

import logging
import traceback
from collections.abc import Callable
from typing import Any

from filelock import FileLock
from sqlalchemy import select

from core.intake.sources import SourceLostError
from core.jobs.processes import MAX_STARTS
from core.jobs.queue import UNFINISHED, end_job
from core.jobs.requests import LANES, JobKind, stored_request
from core.prediction.cache import prune_cache
from core.worker import case_jobs, model_jobs
from core.worker.reporter import CancelledError, Reporter, Result
from core.workspace import Workspace, cause
from db import Job
from domain.characters import repaired
from domain.errors import CoxaError
from domain.records import JobState

# Each takes its own kind of request.
HANDLERS: dict[JobKind, Callable[[Workspace, Any, Reporter], Result]] = {
    JobKind.IMPORT: case_jobs.import_cases,
    JobKind.SCREEN: case_jobs.screen,
    JobKind.PREDICT: case_jobs.predict,
    JobKind.TRAIN: model_jobs.train,
    JobKind.TRAIN_GENERATOR: model_jobs.train_reports,
    JobKind.EVALUATE: model_jobs.evaluate,
    JobKind.AUDIT: model_jobs.audit,
    JobKind.AUDIT_TABLE: model_jobs.audit,
    JobKind.TRAIN_CHECK: model_jobs.train_check,
    JobKind.TRAIN_SUMMARIES: model_jobs.train_summaries,
    JobKind.SUMMARISE: model_jobs.summarise,
}


def work_through_queue(workspace: Workspace, lane: str) -> None:
    with FileLock(workspace.folder / f"worker-{lane}.lock"):
        while job := _claim(workspace, lane):
            end_job(workspace, job.id, *_run(workspace, job), job.created_at)
    prune_cache(workspace)


def _claim(workspace: Workspace, lane: str) -> Job | None:
    """Under the worker's lock, a job that says it is running has lost its process."""
    with workspace.write() as session:
        job = session.scalar(
            select(Job).where(Job.state.in_(UNFINISHED), Job.kind.in_(LANES[lane])).order_by(Job.id).limit(1)
        )
        if job:
            job.state, job.starts = JobState.RUNNING, job.starts + 1
        return job


def _run(workspace: Workspace, job: Job) -> tuple[JobState, Result]:
    try:
        if job.starts > MAX_STARTS:
            raise CoxaError(f"It was interrupted {MAX_STARTS} times; the machine may be short of memory.")
        request = stored_request(job.kind, job.arguments)
        return JobState.DONE, HANDLERS[request.kind](workspace, request, Reporter(workspace, job))
    except CancelledError:
        return JobState.CANCELLED, {}
    except SourceLostError as error:
        return JobState.PAUSED, {"summary": repaired(str(error))}
    except CoxaError as error:
        return JobState.FAILED, {"summary": repaired(str(error))}
    except Exception as error:
        # The message may name a file, so it goes with the job and not into the log, which outlasts it.
        kind, where = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        logging.error("Job %s failed with %s in:\n%s", job.id, kind, where)
        failure = f"It failed unexpectedly ({kind}: {repaired(cause(error))})"
        return JobState.FAILED, {"summary": f"{failure}; logs/worker.log in the workspace says where."}
