"""A running job's line to its row."""

import time
from typing import Any

from sqlalchemy import update

from core.workspace import Workspace
from db import Job
from domain.recipe import Epoch
from domain.records import JobState

REPORT_SECONDS = 1.0  # as often as a page looks; each report takes a turn from the other writers

type Result = dict[str, Any]  # a summary, and any problems


class CancelledError(Exception):
    pass


class Reporter:
    """Tells the job's row how far the work is, and stops the work when the job has been cancelled."""

    def __init__(self, workspace: Workspace, job: Job) -> None:
        self._workspace, self._job = workspace, job
        self._reported_at, self._stage, self._start = -REPORT_SECONDS, "", (0.0, 0)
        self._result: Result = {}

    def __call__(self, stage: str, done: int, total: int) -> None:
        moment = time.monotonic()
        if stage != self._stage:
            self._stage, self._start = stage, (moment, done)  # a resumed stage starts part of the way
        if moment - self._reported_at >= REPORT_SECONDS:
            self._reported_at = moment
            seconds, steps = moment - self._start[0], done - self._start[1]
            self._result["seconds_left"] = steps and seconds * (total - done) / steps
            self._store(stage=stage, done=done, total=total)

    def add_epoch(self, epoch: Epoch) -> None:
        self._result.setdefault("curves", []).append((epoch.training_loss, epoch.validation_loss))
        self._result["validation_auc"] = epoch.validation_auc
        self._store()

    def _store(self, **columns: object) -> None:
        running = (
            update(Job)
            .filter_by(id=self._job.id, created_at=self._job.created_at, state=JobState.RUNNING)
            .returning(Job.id)
        )
        with self._workspace.write() as session:
            if not session.scalar(running.values(result=self._result, **columns)):
                raise CancelledError
