"""The queue of long work. Pages add jobs; a process of its own runs them, so that no page waits."""

import secrets
import shutil
import subprocess
import sys
import threading
from collections.abc import Collection, Iterable
from datetime import datetime
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Any, ClassVar

from pydantic import BaseModel
from sqlalchemy import delete, select

from core.files import write_whole
from core.workspace import Workspace
from db import Job
from domain.audit import AuditSettings, ScoreColumns
from domain.dates import DateOrder
from domain.intake import PacsQuery
from domain.recipe import GeneratorRecipe, Recipe
from domain.records import JobState

UNFINISHED = (JobState.WAITING, JobState.RUNNING)
NOT_ENDED = (*UNFINISHED, JobState.PAUSED)
MAX_STARTS = 3  # a job that keeps killing its process is given up
LAUNCHER = Path(__file__).parents[1] / "launch.py"


class JobKind(StrEnum):
    IMPORT = "import"
    PREDICT = "predict"
    TRAIN = "train"
    TRAIN_GENERATOR = "train reports"
    EVALUATE = "test"
    AUDIT = "audit"
    AUDIT_TABLE = "audit a table"
    TRAIN_CHECK = "train check"
    TRAIN_SUMMARIES = "train summaries"
    SUMMARISE = "summarise"
    SCREEN = "screen films"


# Their arguments name no patient, and so are kept.
RESUMABLE = (JobKind.TRAIN, JobKind.TRAIN_GENERATOR, JobKind.EVALUATE, JobKind.AUDIT, JobKind.TRAIN_SUMMARIES)
MODEL_JOBS = (*RESUMABLE, JobKind.AUDIT_TABLE, JobKind.TRAIN_CHECK, JobKind.SUMMARISE)

# Each has its own worker, so that hours of training keep no import waiting.
LANES = {"cases": (JobKind.IMPORT, JobKind.PREDICT), "screening": (JobKind.SCREEN,), "models": MODEL_JOBS}


class Request(BaseModel):
    kind: ClassVar[JobKind]


class ImportRequest(Request):
    kind = JobKind.IMPORT
    paths: list[Path] = []
    pacs: PacsQuery | None = None
    fracatlas: bool = False
    table: Path | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    keep: list[str] = []
    columns: dict[str, str] = {}


class PredictRequest(Request):
    kind = JobKind.PREDICT


class TrainRequest(Request):
    kind = JobKind.TRAIN
    name: str  # empty for the next free one
    recipe: Recipe


class TrainGeneratorRequest(Request):
    kind = JobKind.TRAIN_GENERATOR
    name: str
    recipe: GeneratorRecipe


class EvaluateRequest(Request):
    kind = JobKind.EVALUATE
    model: str
    test_set: Path | None = None


class AuditRequest(Request):
    kind = JobKind.AUDIT
    model: str
    settings: AuditSettings


class AuditTableRequest(Request):
    kind = JobKind.AUDIT_TABLE
    table: Path
    columns: ScoreColumns
    settings: AuditSettings


class ScreenRequest(Request):
    kind = JobKind.SCREEN


def enqueue(workspace: Workspace, request: Request) -> None:
    """Unless the same work is waiting already, as after a double click."""
    arguments = request.model_dump(mode="json")
    # A running import or prediction may already have passed what is new.
    states = UNFINISHED if request.kind in RESUMABLE else (JobState.WAITING,)
    with workspace.write() as session:
        if (
            arguments
            not in session.scalars(
                select(Job.arguments).where(Job.kind == request.kind, Job.state.in_(states))
            ).all()
        ):
            session.add(Job(kind=request.kind, arguments=arguments))


def stage_uploads(workspace: Workspace, files: Iterable[tuple[str, bytes]]) -> list[Path]:
    """Keeps uploaded files until their job ends. Each gets a folder, as two may share a name."""
    paths = []
    for name, data in files:
        path = workspace.uploads / secrets.token_hex(8) / (PureWindowsPath(name).name.strip(". ") or "upload")
        write_whole(path, data)
        paths.append(path)
    return paths


def recent_jobs(
    workspace: Workspace, kinds: Collection[JobKind] = tuple(JobKind), count: int = 8
) -> list[Job]:
    """The last few, and any older one that is paused."""
    newest = select(Job.id).where(Job.kind.in_(kinds)).order_by(Job.id.desc()).limit(count)
    shown = Job.id.in_(newest) | (Job.kind.in_(kinds) & (Job.state == JobState.PAUSED))
    with workspace.read() as session:
        return list(session.scalars(select(Job).where(shown).order_by(Job.id.desc())))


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
        sources = filter(None, [*job.arguments.get("paths", []), job.arguments.get("table")])
        job.arguments = job.arguments if job.kind in RESUMABLE else {}
        if job.state in NOT_ENDED:
            job.state, job.result = state, job.result | result
    workspace.forget_deleted()
    for folder in (Path(source).parent for source in sources):
        if folder.parent == workspace.uploads and folder.name != "..":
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
        stopped = (JobState.CANCELLED, JobState.FAILED) if job and job.kind in RESUMABLE else ()
        if job and job.state in (JobState.PAUSED, *stopped):
            session.add(Job(kind=job.kind, arguments=job.arguments))
            session.flush()
            session.delete(job)


def clear_finished_jobs(workspace: Workspace, kinds: Collection[JobKind]) -> None:
    """With them go their lists of problems, which name files."""
    with workspace.write() as session:
        session.execute(delete(Job).where(Job.state.not_in(NOT_ENDED), Job.kind.in_(kinds)))
    workspace.forget_deleted()


def start_worker(workspace: Workspace, lanes: Collection[str] = LANES, *, wait_at_exit: bool = False) -> None:
    """Safe to call at any time: workers take turns, and leave when the queue is empty."""
    for lane in lanes:
        if has_unfinished_jobs(workspace, LANES[lane]):
            threading.Thread(target=_supervise, args=(workspace, lane), daemon=not wait_at_exit).start()


def _supervise(workspace: Workspace, lane: str) -> None:
    command = [sys.executable, str(LAUNCHER), "work", lane, "--workspace", str(workspace.folder)]
    workspace.logs.mkdir(exist_ok=True)
    with (workspace.logs / "worker.log").open("ab") as log:
        for _ in range(MAX_STARTS + 1):  # a worker that died leaves its job for the next to resume
            if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode == 0:
                return
