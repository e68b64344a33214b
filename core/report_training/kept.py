"""What a generator learnt from, and its test results. Both quote reports, so they stay in the workspace."""

from pathlib import Path

from pydantic import BaseModel

from core.evaluation.kept import kept_results
from core.evaluation.written import Written
from core.files import write_whole
from core.stats.similarity import plain_words
from core.workspace import Workspace
from core.writing.generator import Generator
from core.writing.tokens import CONCLUSION


class Taught(BaseModel):
    cases: list[str]
    wordings: set[str]  # of each report whole, and of each lesson that was made of it


def keep_taught(workspace: Workspace, generator: Generator, taught: Taught) -> None:
    write_whole(_taught_file(workspace, generator), taught.model_dump_json().encode())


def kept_taught(workspace: Workspace, generator: Generator) -> Taught | None:
    """None if it was trained elsewhere."""
    path = _taught_file(workspace, generator)
    return Taught.model_validate_json(path.read_bytes()) if path.exists() else None


def wording(text: str) -> str:
    return " ".join(plain_words(text.replace(CONCLUSION, " ")))


def keep_written(workspace: Workspace, written: Written) -> None:
    place = workspace.pseudonyms.code("test set", written.test_set)
    write_whole(workspace.evaluations / written.version / f"{place}.json", written.model_dump_json().encode())


def kept_written(workspace: Workspace, generator: Generator) -> dict[str, Written]:
    return kept_results(workspace, Written, generator.version, generator=generator.name)


def _taught_file(workspace: Workspace, generator: Generator) -> Path:
    return workspace.logs / f"reports-{generator.version}.json"
