"""The queue of long work. Pages add jobs; a process of its own runs them, so that no page waits."""

import secrets
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import BaseModel
from sqlalchemy import delete, select

from core.files import write_whole
from core.workspace import Workspace
from db import Job
from domain.dates import DateOrder
from domain.records import JobState

UNFINISHED = (JobState.WAITING, JobState.RUNNING)
MAX_STARTS = 3  # a job that keeps killing its process is given up
LAUNCHER = Path(__file__).parents[1] / "launch.py"


class JobKind(StrEnum):
    IMPORT = "import"
    PREDICT = "predict"


class ImportRequest(BaseModel):
    paths: list[Path]
    table: Path | None = None
    date_order: DateOrder | None = None
    keep: list[str] = []


def enqueue_prediction(workspace: Workspace) -> None:
    with workspace.write() as session:
        session.add(Job(kind=JobKind.PREDICT, arguments={}))


def enqueue_import(workspace: Workspace, request: ImportRequest) -> None:
    with workspace.write() as session:
        session.add(Job(kind=JobKind.IMPORT, arguments=request.model_dump(mode="json")))


def stage_uploads(workspace: Workspace, files: Iterable[tuple[str, bytes]]) -> list[Path]:
    """Keeps uploaded files until their job ends. Each gets a folder, as two may share a name."""
    paths = []
    for name, data in files:
        path = workspace.uploads / secrets.token_hex(8) / (PureWindowsPath(name).name.strip(". ") or "upload")
        write_whole(path, data)
        paths.append(path)
    return paths


def recent_jobs(workspace: Workspace, count: int = 8) -> list[Job]:
    with workspace.read() as session:
        return list(session.scalars(select(Job).order_by(Job.id.desc()).limit(count)))


def has_unfinished_jobs(workspace: Workspace) -> bool:
    with workspace.read() as session:
        return bool(session.scalar(select(Job.id).where(Job.state.in_(UNFINISHED)).limit(1)))


def end_job(workspace: Workspace, job_id: int, state: JobState, result: dict[str, Any]) -> None:
    """Source paths and uploaded files last no longer than their job."""
    with workspace.write() as session:
        job = session.get_one(Job, job_id)
        sources = filter(None, [*job.arguments.get("paths", []), job.arguments.get("table")])
        job.arguments = {}
        if job.state in UNFINISHED:
            job.state, job.result = state, result
    workspace.forget_deleted()
    for folder in (Path(source).parent for source in sources):
        if folder.parent == workspace.uploads and folder.name != "..":
            shutil.rmtree(folder, ignore_errors=True)


def cancel_job(workspace: Workspace, job_id: int) -> None:
    end_job(
        workspace, job_id, JobState.CANCELLED, {"summary": "What was done before it was cancelled is kept."}
    )


def clear_finished_jobs(workspace: Workspace) -> None:
    """With them go their lists of problems, which name files."""
    with workspace.write() as session:
        session.execute(delete(Job).where(Job.state.not_in(UNFINISHED)))
    workspace.forget_deleted()


def start_worker(workspace: Workspace) -> None:
    """Safe to call at any time: workers take turns, and leave when the queue is empty."""
    threading.Thread(target=_supervise, args=(workspace,), daemon=True).start()


def _supervise(workspace: Workspace) -> None:
    command = [sys.executable, str(LAUNCHER), "work", "--workspace", str(workspace.folder)]
    workspace.logs.mkdir(exist_ok=True)
    with (workspace.logs / "worker.log").open("ab") as log:
        for _ in range(MAX_STARTS + 1):  # a worker that died leaves its job for the next to resume
            if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log).returncode == 0:
                return
