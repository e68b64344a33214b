"""Running work ahead on threads. The decoders and NumPy release the interpreter lock."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor

WORKERS = min(os.process_cpu_count() or 1, 8)


def map_ahead[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], *, workers: int = WORKERS
) -> Generator[Result]:
    """Like `map`, but only a few items ahead, so that memory does not grow with the archive."""
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(work, items, buffersize=2 * workers)
