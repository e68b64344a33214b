"""Importing, screening and predicting. Each asks for the next."""

from core.intake import ImportOutcome
from core.intake.requests import carry_out
from core.jobs import ImportRequest, PredictRequest, ScreenRequest, enqueue, start_worker
from core.screening import count_waiting, screen_waiting
from core.worker.reporter import Result
from core.workspace import Workspace
from domain.characters import repaired
from domain.progress import Progress
from domain.wording import counted

SHOWN_PROBLEMS = 20


def import_cases(workspace: Workspace, request: ImportRequest, progress: Progress) -> Result:
    outcome = ImportOutcome()
    try:
        carry_out(workspace, request, outcome, progress)
    finally:
        if outcome.took_films:  # known ones too, which an import that was killed may have left unscreened
            enqueue(workspace, ScreenRequest())
            start_worker(workspace, ["screening"], wait_at_exit=True)
    has_news = outcome.took_films or outcome.dicom_reports or outcome.rows > outcome.rows_without_films
    if has_news and not (outcome.took_films and count_waiting(workspace)):
        enqueue(workspace, PredictRequest())
    shown = [repaired(str(problem)) for problem in outcome.problems[:SHOWN_PROBLEMS]]
    return {"summary": outcome.summary(), "problems": shown, "listed": outcome.listed(with_names=False)}


def screen(workspace: Workspace, request: ScreenRequest, progress: Progress) -> Result:
    """Prediction follows, so that the model sees the films as the reviewers will."""
    screened = screen_waiting(workspace, progress)
    if screened.films or screened.problems:
        enqueue(workspace, PredictRequest())
        start_worker(workspace, ["cases"], wait_at_exit=True)
    return {"summary": screened.summary(), "problems": screened.problems}


def predict(workspace: Workspace, request: PredictRequest, progress: Progress) -> Result:
    from core.prediction.stored_cases import predict_cases

    predicted = sum(1 for _ in predict_cases(workspace, progress=progress))
    return {"summary": f"Predicted {counted(predicted, 'case')}."}
