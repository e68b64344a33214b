"""Reading many reports on other cores, while the caller joins or stores the others."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from itertools import batched, chain
from pathlib import Path
from typing import Self

from core.parallel import WORKERS
from core.reading.columns import Columns, read_columns

MIN_REPORTS = 4000  # on fewer, starting the processes costs what they save
REPORTS_A_TASK = 250
MAX_PROCESSES = 4  # the caller cannot store the readings of more
IDLE_SECONDS = 10  # after which a process leaves, also if its caller was killed


class ReadingAhead:
    """Its processes start only once there is enough to read, and end with the context."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pool: Executor | None = None
        self._waiting: list[str] = []
        self._tasks: dict[Future[list[Columns]], tuple[str, ...]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        if self._pool:
            self._pool.shutdown()

    def expect(self, reports: Sequence[str]) -> None:
        """Says that `read` will be asked for these."""
        self._waiting += reports
        if self._pool or len(self._waiting) >= MIN_REPORTS:
            self._start(self._waiting)
            self._waiting = []

    def read(self, reports: Sequence[str]) -> Iterator[Columns]:
        """In order, each as soon as it is there."""
        begun = {report: (task, at) for task, some in self._tasks.items() for at, report in enumerate(some)}
        others = [report for report in reports if report not in begun]
        if len(others) >= MIN_REPORTS:
            results = (task.result() for task in self._start(others))
        else:
            results = (read_columns(self._folder, some) for some in batched(others, REPORTS_A_TASK))
        fresh = chain.from_iterable(results)
        for report in reports:
            task, at = begun.get(report, (None, 0))
            yield task.result()[at] if task else next(fresh)

    def _start(self, reports: Sequence[str]) -> list[Future[list[Columns]]]:
        # Unlike Python's own pool, it does not run the caller's script again.
        from joblib.externals.loky import ProcessPoolExecutor

        self._pool = self._pool or ProcessPoolExecutor(min(WORKERS, MAX_PROCESSES), timeout=IDLE_SECONDS)
        tasks = {
            self._pool.submit(read_columns, self._folder, some): some
            for some in batched(reports, REPORTS_A_TASK)
        }
        self._tasks |= tasks
        return list(tasks)
