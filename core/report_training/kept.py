"""Generators' test results. They quote patients' reports, so they stay in the workspace."""

from core.evaluation.written import Written
from core.files import write_whole
from core.workspace import Workspace
from core.writing.generator import Generator


def keep_written(workspace: Workspace, written: Written) -> None:
    place = workspace.pseudonyms.code("test set", written.test_set)
    write_whole(workspace.evaluations / written.version / f"{place}.json", written.model_dump_json().encode())


def kept_written(workspace: Workspace, generator: Generator) -> dict[str, Written]:
    """By test set, the workspace's own first."""
    paths = (workspace.evaluations / generator.version).glob("*.json")
    found = sorted(
        (Written.model_validate_json(path.read_bytes()) for path in paths),
        key=lambda each: each.outside or "",
    )
    return {each.test_set: each.model_copy(update={"generator": generator.name}) for each in found}
