"""A stored study's results, worked out again only when something that they rest on has changed."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.documents import Document
from core.studies.exports import Export, available
from core.studies.loading import record_of
from core.studies.snapshot import Snapshot, read_responses, take_snapshot
from core.workspace import Workspace
from db import Study

STUDIES_KEPT = 3


class Analysed(NamedTuple):
    document: Document
    exports: list[Export]


@dataclass
class _Kept:
    latest: tuple[Snapshot, Analysed] | None = None


def analysed(workspace: Workspace, study: Study) -> Analysed:
    from core.studies.results import analyse  # loads SciPy

    kept = _kept_for(workspace.folder, study.id)
    with workspace.read() as session:
        snapshot = take_snapshot(session, workspace.folder, study)
        if (latest := kept.latest) and latest[0] == snapshot:
            return latest[1]
        record = record_of(snapshot, read_responses(session, study))
    results = Analysed(analyse(record), available(record))
    kept.latest = snapshot, results
    return results


@lru_cache(STUDIES_KEPT)
def _kept_for(_folder: Path, _study_id: int) -> _Kept:
    """One place a study, so that one whose answers keep coming pushes out no other."""
    return _Kept()
