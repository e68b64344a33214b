import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def compare(what: str, baseline: str, theirs: float, ours: float) -> None:
    print(
        f"{what}: {baseline} {1000 * theirs:.1f} ms, Coxa {1000 * ours:.1f} ms, {theirs / ours:.2f}x",
        flush=True,
    )
