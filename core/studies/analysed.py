"""A stored study's results, worked out again only when something that they rest on has changed."""

from collections import deque
from typing import NamedTuple

from core.documents import Document
from core.studies.exports import Export, available
from core.studies.loading import record_of
from core.studies.snapshot import Snapshot, take_snapshot
from core.workspace import Workspace
from db import Study


class Analysed(NamedTuple):
    document: Document
    exports: list[Export]


_LATEST: deque[tuple[Snapshot, Analysed]] = deque(maxlen=3)


def analysed(workspace: Workspace, study: Study) -> Analysed:
    from core.studies.results import analyse  # loads SciPy

    snapshot = take_snapshot(workspace, study)
    if known := next((result for earlier, result in list(_LATEST) if earlier == snapshot), None):
        return known
    record = record_of(snapshot)
    result = Analysed(analyse(record), available(record))
    _LATEST.append((snapshot, result))
    return result
