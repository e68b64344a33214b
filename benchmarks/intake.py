"""Importing, OCR aside: against a loop that only decodes, as the archive grows, and for a long table.

python -m benchmarks.intake [decoding] [growth] [table]
"""

import csv
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import imagecodecs
import pydicom
from pydicom import encaps, uid

from core.intake import run_import
from core.workspace import Workspace
from tests.support import SHARED, table

HIP = {
    "JPEG 2000, lossless": "RG2_J2KR.dcm",
    "JPEG 2000, lossy": "RG2_J2KI.dcm",
    "RLE": "RG2_RLE.dcm",
    "JPEG-LS": "RG2_JLSL.dcm",
    "JPEG, lossless": "RG2_JPLL.dcm",
}
OWN_DECODERS = {uid.RLELossless: "pydicom", uid.JPEG2000Lossless: "pillow", uid.JPEG2000: "pillow"}
FILMS, ARCHIVES, ROWS = 64, (1_000, 10_000), 10_000
SMALL_SIDE = 256


def decoding(scratch: Path) -> None:
    """pydicom has no decoder of its own for JPEG-LS or lossless JPEG, so the loop borrows Coxa's."""
    for name, file in HIP.items():
        films = _copies(pydicom.dcmread(SHARED / "dicom" / file), scratch / file, FILMS)
        bare, _ = _timed(partial(_decode, films))
        ours, busy = _timed(partial(run_import, Workspace(scratch / name), [films]))
        print(
            f"{name}: the loop {1000 * bare / FILMS:.0f} ms a film, Coxa {1000 * ours / FILMS:.0f} ms, "
            f"{bare / ours:.2f}x, with {busy / ours:.1f} cores busy",
            flush=True,
        )


def growth(scratch: Path) -> None:
    """On small films, so that what each costs besides its pixels shows."""
    film = pydicom.dcmread(SHARED / "dicom" / HIP["JPEG, lossless"])
    small = cv2.resize(film.pixel_array, (SMALL_SIDE, SMALL_SIDE))
    film.Rows = film.Columns = SMALL_SIDE
    film.PixelData = encaps.encapsulate([imagecodecs.jpeg8_encode(small, lossless=True, bitspersample=12)])
    for count in ARCHIVES:
        films = _copies(film, scratch / f"{count} films", count)
        seconds, busy, megabytes = _in_its_own_process(scratch / str(count), [films], None)
        print(
            f"{count:,} films: {1000 * seconds / count:.1f} ms a film "
            f"({1000 * busy / count:.1f} ms of CPU), {megabytes:.0f} MB",
            flush=True,
        )


def long_table(scratch: Path) -> None:
    with (SHARED / "reports" / "hip_model_labelled.csv").open(encoding="utf-8") as file:
        reports = [row["report"] for row in csv.DictReader(file)]
    chance = random.Random(1)
    rows = table(
        scratch / "table.csv",
        ["accession", "patient_id", "patient_name", "study_date", "age", "sex", "fracture", "report"],
        *(
            [
                f"A{row:07}",
                100_000 + row // 2,
                "Anna Jansen",
                "2020-01-15",
                80,
                "F",
                "no",
                f"{text} {row} mm.",
            ]
            for row in range(ROWS)
            for text in [" ".join(chance.sample(reports, 3))]
        ),
    )
    seconds, busy, megabytes = _in_its_own_process(scratch / "rows", [], rows)
    print(f"{ROWS:,} rows: {seconds:.1f} s ({busy:.1f} s of CPU), {megabytes:.0f} MB", flush=True)


def _copies(film: pydicom.Dataset, folder: Path, count: int) -> Path:
    """Two to a study. Each has its own window, and so is stored and not skipped as known."""
    folder.mkdir()
    for number in range(count):
        study = number // 2
        film.StudyInstanceUID, film.AccessionNumber, film.PatientID = f"1.{study}", f"A{study}", str(study)
        film.SOPInstanceUID, film.WindowCenter, film.WindowWidth = uid.generate_uid(), 512, 1024 + number
        film.save_as(folder / f"IM{number:05}")
    return folder


def _decode(folder: Path) -> None:
    for path in folder.iterdir():
        film = pydicom.dcmread(path)
        film.pixel_array_options(decoding_plugin=OWN_DECODERS.get(film.file_meta.TransferSyntaxUID, ""))
        assert film.pixel_array.size


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and on the processors."""
    start, busy = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - start, sum(os.times()[:4]) - busy


def _import(folder: Path, paths: list[Path], rows: Path | None) -> tuple[float, float, float]:
    timing = _timed(partial(run_import, Workspace(folder), paths, rows))
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
    return *timing, int(peak.split()[1]) / 1024


def _in_its_own_process(folder: Path, paths: list[Path], rows: Path | None) -> tuple[float, float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_import, folder, paths, rows).result()


if __name__ == "__main__":
    parts = {"decoding": decoding, "growth": growth, "table": long_table}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch_folder:
            parts[part](Path(scratch_folder))
