"""Training a check as a job."""

from pathlib import Path
from typing import Any

from pydantic import computed_field

from core.jobs import JobKind, Request
from core.workspace import Workspace
from domain.checking import CheckSettings
from domain.progress import Progress


class TrainCheckRequest(Request):
    kind = JobKind.TRAIN_CHECK
    settings: CheckSettings
    name: str = ""  # empty for the next free one
    table: Path | None = None
    study: str | None = None
    features: tuple[Path, ...] = ()
    folds: Path | None = None
    encoding: str | None = None

    @computed_field
    def paths(self) -> list[Path]:
        """Under this name the queue finds the uploads to remove."""
        return [*self.features, *filter(None, [self.folds])]


def train(workspace: Workspace, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from core.checking.training import outcome, train_check  # loads scikit-learn and XGBoost

    return {"summary": outcome(train_check(workspace, TrainCheckRequest(**arguments), progress))}
