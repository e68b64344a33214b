"""What a job can be asked to do."""

from enum import StrEnum
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from domain.audit import AuditSettings, ScoreColumns
from domain.checking import CheckSettings
from domain.dates import DateOrder
from domain.intake import PacsQuery
from domain.recipe import GeneratorRecipe, Recipe
from domain.summaries import SummaryRecipe, Teaching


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


# Their arguments name no patient, and so are kept, unless they name an upload.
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


class TrainCheckRequest(Request):
    kind = JobKind.TRAIN_CHECK
    settings: CheckSettings
    name: str = ""
    table: Path | None = None
    study: str | None = None
    features: tuple[Path, ...] = ()
    folds: Path | None = None
    encoding: str | None = None


class TrainSummariesRequest(Request):
    kind = JobKind.TRAIN_SUMMARIES
    name: str
    recipe: SummaryRecipe
    teaching: Teaching
    table: Path | None = None  # an uploaded teacher
    targets_only: bool = False


class SummariseRequest(Request):
    kind = JobKind.SUMMARISE
    model: str | None


class ScreenRequest(Request):
    kind = JobKind.SCREEN


def stored_request(kind: str, arguments: dict[str, Any]) -> Request:
    return next(each for each in Request.__subclasses__() if each.kind == kind)(**arguments)
