"""From DICOM files to stored reports, against a plain loop; and the memory that it takes."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.inputs import shifted_copies
from tests.support import ROOT, command

SIZES = (1, 20, 200)
# From a small process of its own, since a child's peak starts at its parent's size.
PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(scratch: Path, film: Path) -> None:
    films = shifted_copies(film, scratch / "films", max(SIZES))
    _measure(command("predict", films[0], "-w", scratch / "none"))  # converts the network, once a machine
    for count in SIZES:
        files, at = films[:count], ("-w", scratch / str(count))
        plain, _ = _measure(
            [sys.executable, "-m", "benchmarks.plain_predict", "starter", scratch / "plain", *files]
        )
        loose, _ = _measure(command("predict", *files, "--json", *at))
        (importing, import_memory), (predicting, memory) = map(
            _measure, (command("import", "--screen-later", *files, *at), command("predict", *at))
        )
        stored = importing + predicting
        print(
            f"{count} films: a plain loop {plain:.1f} s; predict FILES {loose:.1f} s, {plain / loose:.1f}x; "
            f"import and predict {importing:.1f} + {predicting:.1f} s, {plain / stored:.1f}x, "
            f"in {import_memory:.0f} and {memory:.0f} MB",
            flush=True,
        )


def _measure(arguments: list[object]) -> tuple[float, float]:
    """Seconds, and the peak memory in MB."""
    start, measured = time.perf_counter(), [sys.executable, "-c", PEAK_MEMORY, *map(str, arguments)]
    kilobytes = subprocess.run(measured, cwd=ROOT, capture_output=True, check=True).stdout.split()[-1]
    return time.perf_counter() - start, int(kilobytes) / 1024
