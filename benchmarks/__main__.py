"""Runs the benchmarks side by side with their baselines: `python -m benchmarks [NAME...] [--film FILE]`."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import batch, commands, prediction, window_step
from benchmarks.inputs import full_size_film

BENCHMARKS = {
    "prediction": prediction.run,
    "batch": batch.run,
    "window": window_step.run,
    "commands": commands.run,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(BENCHMARKS)}")
parser.add_argument("--film", type=Path, help="a DICOM film to use instead of an enlarged synthetic one")
arguments = parser.parse_args()

print(f"{os.cpu_count()} cores")
for name in arguments.names or BENCHMARKS:
    with tempfile.TemporaryDirectory() as scratch:
        print(f"\n== {name}", flush=True)
        BENCHMARKS[name](Path(scratch), (arguments.film or full_size_film(Path(scratch))).resolve())
