"""Running the queued jobs. An interrupted job is simply run again: it skips what is already done."""

import logging
import os
import time
from collections.abc import Callable
from typing import Any

from filelock import FileLock
from sqlalchemy import select, update

from core.checking import jobs as checking_jobs
from core.intake import ImportOutcome
from core.intake.requests import carry_out
from core.intake.sources import SourceLostError
from core.jobs import (
    LANES,
    MAX_STARTS,
    UNFINISHED,
    AuditRequest,
    AuditTableRequest,
    EvaluateRequest,
    ImportRequest,
    JobKind,
    PredictRequest,
    ScreenRequest,
    TrainGeneratorRequest,
    TrainRequest,
    end_job,
    enqueue,
    start_worker,
)
from core.model_folders import new_name
from core.prediction.catalogue import load_model
from core.prediction.evaluations import keep_scores, outside_workspace
from core.prediction.scoring import score_model
from core.prediction.stored_cases import predict_cases
from core.report_training.planning import classifier_to_follow
from core.report_training.testing import try_generator
from core.screening import count_waiting, screen_waiting
from core.summaries import jobs as summary_jobs
from core.workspace import Workspace
from core.writing.generator import is_generator, load_generator
from db import Job
from domain.characters import repaired
from domain.errors import CoxaError
from domain.progress import Progress
from domain.recipe import Epoch
from domain.records import JobState
from domain.wording import counted

REPORT_SECONDS = 0.5
NICENESS = 10
SHOWN_PROBLEMS = 20


class _CancelledError(Exception):
    pass


def work_through_queue(workspace: Workspace, lane: str) -> None:
    if hasattr(os, "nice"):  # the people at the pages come first
        os.nice(NICENESS)
    with FileLock(workspace.folder / f"worker-{lane}.lock"):
        while job := _claim(workspace, lane):
            end_job(workspace, job.id, *_run(workspace, job), job.created_at)


def _claim(workspace: Workspace, lane: str) -> Job | None:
    """Under the worker's lock, a job that says it is running has lost its process."""
    with workspace.write() as session:
        job = session.scalar(
            select(Job).where(Job.state.in_(UNFINISHED), Job.kind.in_(LANES[lane])).order_by(Job.id).limit(1)
        )
        if job:
            job.state, job.starts = JobState.RUNNING, job.starts + 1
        return job


def _run(workspace: Workspace, job: Job) -> tuple[JobState, dict[str, Any]]:
    try:
        if job.starts > MAX_STARTS:
            raise CoxaError(f"It was interrupted {MAX_STARTS} times; the machine may be short of memory.")
        return JobState.DONE, HANDLERS[JobKind(job.kind)](workspace, job.arguments, _Reporter(workspace, job))
    except _CancelledError:
        return JobState.CANCELLED, {}
    except SourceLostError as error:
        return JobState.PAUSED, {"summary": str(error)}
    except CoxaError as error:
        return JobState.FAILED, {"summary": str(error)}
    except Exception:
        logging.exception("Job %s failed", job.id)
        return JobState.FAILED, {
            "summary": "It failed unexpectedly; logs/worker.log in the workspace says why."
        }


class _Reporter:
    """Tells the job's row how far the work is, and stops the work when the job has been cancelled."""

    def __init__(self, workspace: Workspace, job: Job) -> None:
        self._workspace, self._job = workspace, job
        self._reported_at, self._stage, self._start = -REPORT_SECONDS, "", (0.0, 0)
        self._result: dict[str, Any] = {}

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
                raise _CancelledError


def _import(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    outcome = ImportOutcome()
    try:
        carry_out(workspace, ImportRequest(**arguments), outcome, progress)
    finally:
        if outcome.took_films:  # known ones too, which an import that was killed may have left unscreened
            enqueue(workspace, ScreenRequest())
            start_worker(workspace, ["screening"], wait_at_exit=True)
    has_news = outcome.took_films or outcome.dicom_reports or outcome.rows > outcome.rows_without_films
    if has_news and not (outcome.took_films and count_waiting(workspace)):
        enqueue(workspace, PredictRequest())
    shown = [repaired(str(problem)) for problem in outcome.problems[:SHOWN_PROBLEMS]]
    return {"summary": outcome.summary(), "problems": shown, "listed": outcome.listed(with_names=False)}


def _screen(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Prediction follows, so that the model sees the films as the reviewers will."""
    screened = screen_waiting(workspace, progress)
    if screened.films or screened.problems:
        enqueue(workspace, PredictRequest())
        start_worker(workspace, ["cases"], wait_at_exit=True)
    return {"summary": screened.summary(), "problems": screened.problems}


def _predict(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    predicted = sum(1 for _ in predict_cases(workspace, progress=progress))
    return {"summary": f"Predicted {counted(predicted, 'case')}."}


def _train(workspace: Workspace, arguments: dict[str, Any], progress: _Reporter) -> dict[str, Any]:
    from core.prediction.training import train_classifier  # imports PyTorch

    request = TrainRequest(**arguments)
    folder = workspace.models / new_name(workspace.models, request.name or None)
    model = train_classifier(workspace, folder, request.recipe, progress, progress.add_epoch)
    tested = f"{'synthetic ' * model.card.synthetic}test cases"
    return {"summary": f"Trained {model.name}. AUC on the {tested}: {model.card.figures['AUC']}."}


def _train_generator(workspace: Workspace, arguments: dict[str, Any], progress: _Reporter) -> dict[str, Any]:
    from core.report_training.training import train_generator  # imports PyTorch

    request = TrainGeneratorRequest(**arguments)
    folder = workspace.models / new_name(workspace.models, request.name or None, "generator")
    model = classifier_to_follow(workspace, request.recipe)
    generator = train_generator(workspace, folder, model, request.recipe, progress, progress.add_epoch)
    enqueue(workspace, EvaluateRequest(model=generator.name))
    return {"summary": f"Trained {generator.name}."}


def _evaluate(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    request = EvaluateRequest(**arguments)
    outside = outside_workspace(workspace, request.test_set) if request.test_set else None
    if is_generator(workspace.models, request.model):
        generator = load_generator(workspace.models, request.model)
        written = try_generator(workspace, generator, outside=outside, progress=progress)
        return {"summary": f"Tested {generator.name} on {counted(len(written.cases), 'case')}."}
    scores = score_model(
        workspace, load_model(workspace.models, request.model), outside=outside, progress=progress
    )
    keep_scores(workspace, scores)
    return {"summary": f"Tested {scores.model} on {counted(len(scores.cases), 'case')}."}


def _audit(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from core.audit.running import audit_model  # imports scikit-learn

    request = AuditRequest(**arguments)
    result = audit_model(workspace, request.model, request.settings, progress).result
    return {"summary": f"Audited {result.name}: {result.verdict}."}


def _audit_table(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from core.audit.running import audit_upload

    request = AuditTableRequest(**arguments)
    result = audit_upload(workspace, request.table, request.columns, request.settings, progress).result
    return {"summary": f"Audited {result.name}: {result.verdict}."}


HANDLERS: dict[JobKind, Callable[[Workspace, dict[str, Any], _Reporter], dict[str, Any]]] = {
    JobKind.IMPORT: _import,
    JobKind.PREDICT: _predict,
    JobKind.TRAIN: _train,
    JobKind.TRAIN_GENERATOR: _train_generator,
    JobKind.EVALUATE: _evaluate,
    JobKind.AUDIT: _audit,
    JobKind.AUDIT_TABLE: _audit_table,
    JobKind.TRAIN_CHECK: checking_jobs.train,
    JobKind.TRAIN_SUMMARIES: summary_jobs.train,
    JobKind.SUMMARISE: summary_jobs.summarise,
    JobKind.SCREEN: _screen,
}
