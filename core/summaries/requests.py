"""The jobs that the Models page may ask for."""

from pathlib import Path

from core.jobs import JobKind, Request
from domain.summaries import SummaryRecipe, Teaching


class TrainSummariesRequest(Request):
    kind = JobKind.TRAIN_SUMMARIES
    name: str  # empty for the next free one
    recipe: SummaryRecipe
    teaching: Teaching
    table: Path | None = None  # an uploaded teacher, which goes when the job ends
    targets_only: bool = False


class SummariseRequest(Request):
    kind = JobKind.SUMMARISE
    model: str | None
