"""The table of jobs."""

import shutil
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import delete, or_, select

from core.jobs.requests import RESUMABLE, JobKind, Request
from core.jobs.uploads import upload_folders
from core.workspace import Workspace
from db import Job
from domain.records import JobState

UNFINISHED = (JobState.WAITING, JobState.RUNNING)
NOT_ENDED = (*UNFINISHED, JobState.PAUSED)


def enqueue(workspace: Workspace, request: Request) -> None:
    """Unless the same work is waiting already, as after a double click."""
    arguments = request.model_dump(mode="json")
    # A running import or prediction may already have passed what is new.
    states = UNFINISHED if request.kind in RESUMABLE else (JobState.WAITING,)
    alike = select(Job.arguments).where(Job.kind == request.kind, Job.state.in_(states))
    with workspace.write() as session:
        if arguments not in session.scalars(alike).all():
            session.add(Job(kind=request.kind, arguments=arguments))


def recent_jobs(
    workspace: Workspace, kinds: Collection[JobKind] = tuple(JobKind), count: int = 8
) -> list[Job]:
    """The last few. An older one is shown until it ends or, if it may name files, until it is cleared."""
    newest = select(Job.id).where(Job.kind.in_(kinds)).order_by(Job.id.desc()).limit(count)
    has_problems = (Job.state == JobState.FAILED) | Job.result["problems", 0].as_string().is_not(None)
    shown = or_(Job.id.in_(newest), Job.state.in_(NOT_ENDED), (Job.kind == JobKind.IMPORT) & has_problems)
    with workspace.read() as session:
        return list(session.scalars(select(Job).where(Job.kind.in_(kinds), shown).order_by(Job.id.desc())))


def listed_problems(workspace: Workspace, job_id: int) -> list[list[str]] | None:
    """An import's whole list, of which its page shows the start."""
    with workspace.read() as session:
        job = session.get(Job, job_id)
        return job.result.get("listed") if job and job.kind == JobKind.IMPORT else None


def has_unfinished_jobs(workspace: Workspace, kinds: Collection[JobKind] = tuple(JobKind)) -> bool:
    with workspace.read() as session:
        return bool(
            session.scalar(select(Job.id).where(Job.state.in_(UNFINISHED), Job.kind.in_(kinds)).limit(1))
        )


def end_job(
    workspace: Workspace,
    job_id: int,
    state: JobState,
    result: dict[str, Any],
    created_at: datetime | None = None,
) -> None:
    """Source paths and uploaded files last no longer than their job. A cleared job's id may be used again."""
    with workspace.write() as session:
        job = session.get(Job, job_id)
        # It may have been paused, or cancelled and then cleared or resumed since.
        is_on_hold = job and job.state in (JobState.WAITING, JobState.PAUSED)
        if job is None or (created_at and (job.created_at != created_at or is_on_hold)):
            return
        if state is JobState.PAUSED:
            if job.state in UNFINISHED:
                job.state, job.result = state, result
            return
        uploads = upload_folders(workspace, job.arguments)
        if uploads or job.kind not in RESUMABLE:
            job.arguments = {}
        if job.state in NOT_ENDED:
            job.state, job.result = state, job.result | result
    workspace.forget_deleted()
    for folder in uploads:
        shutil.rmtree(folder, ignore_errors=True)


def cancel_job(workspace: Workspace, job_id: int) -> None:
    end_job(
        workspace, job_id, JobState.CANCELLED, {"summary": "What was done before it was cancelled is kept."}
    )


def pause_job(workspace: Workspace, job_id: int) -> None:
    """It keeps its source paths and uploads until it is resumed or cancelled."""
    end_job(workspace, job_id, JobState.PAUSED, {"summary": "What was done so far is kept."})


def resume_job(workspace: Workspace, job_id: int) -> None:
    """As a new job, since the worker may not yet have noticed that the old one was cancelled."""
    with workspace.write() as session:
        job = session.get(Job, job_id)
        stopped = (JobState.CANCELLED, JobState.FAILED) if job and job.arguments else ()
        if job and job.state in (JobState.PAUSED, *stopped):
            session.add(Job(kind=job.kind, arguments=job.arguments))
            session.flush()
            session.delete(job)


def clear_finished_jobs(workspace: Workspace, kinds: Collection[JobKind]) -> None:
    """With them go their lists of problems, which name files."""
    with workspace.write() as session:
        session.execute(delete(Job).where(Job.state.not_in(NOT_ENDED), Job.kind.in_(kinds)))
    workspace.forget_deleted()
