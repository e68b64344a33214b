"""How long work tells its caller, a terminal or a job, how far it is."""

from collections.abc import Callable, Iterable, Iterator

# Called with the stage, the steps done and the steps in all. It may raise to cancel the work.
type Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """For callers that show no progress."""


def prefixed(prefix: str, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{prefix}: {stage.lower()}", done, total)


def tracked[Item](items: Iterable[Item], total: int, stage: str, progress: Progress) -> Iterator[Item]:
    if total:
        progress(stage, 0, total)
    for done, item in enumerate(items, start=1):
        yield item
        progress(stage, done, total)
