"""Reading a long table's reports on another core, while its later rows are still being joined."""

from concurrent.futures import Executor, Future
from functools import cache
from pathlib import Path
from typing import Any

from core.reading.labelling import read_columns
from core.reading.site import site_reader

MIN_REPORTS = 1000  # fewer are read in the time that a process takes to start
IDLE_SECONDS = 10  # after which it leaves, also if its import was killed

Readings = dict[str, dict[str, Any]]  # by report


class ReadingAhead:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: list[str] = []
        self._started: list[Future[Readings]] = []

    def add(self, reports: list[str]) -> None:
        self._waiting += reports
        if len(self._waiting) >= (1 if self._started else MIN_REPORTS):
            self._started.append(_pool().submit(_read, self._folder, self._waiting))
            self._waiting = []

    def finish(self) -> Readings:
        """Whatever is not under way is left to the caller."""
        begun = [future for future in reversed(self._started) if not future.cancel()]
        return {report: read for future in begun for report, read in future.result().items()}


@cache
def _pool() -> Executor:
    """Unlike Python's own, it does not run the caller's script again."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool: Executor = ProcessPoolExecutor(max_workers=1, timeout=IDLE_SECONDS)
    return pool


def _read(folder: Path, reports: list[str]) -> Readings:
    reader = site_reader(folder)
    return {report: read_columns(reader, report) for report in reports}
