"""FracAtlas (Abedeen et al., Scientific Data 2023), recognised by its layout, whole or in part."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from core.intake.entries import Entry
from core.tables import Row, read_table
from domain.datasets import FRACATLAS
from domain.errors import CoxaError
from domain.findings import Box, Findings, FractureType
from domain.records import IdentifierKind, Split

INDEX = "dataset.csv"
FILM_NAME = re.compile(r"IMG(\d{7})\.jpg")
FLAGS = ("hand", "leg", "hip", "shoulder", "mixed", "hardware", "multiscan", "frontal", "lateral", "oblique")
# The set has no patient ids, but neighbouring numbers are often one patient.
BLOCK = 20


def is_root(folder: Path) -> bool:
    return (folder / INDEX).is_file() and any(
        (folder / "images" / name).is_dir() for name in ("Fractured", "Non_fractured")
    )


def films_folder(folder: Path) -> Path:
    """The index and annotations beside FracAtlas's films are not bad images."""
    return folder / "images" if is_root(folder) else folder


def entries_for(files: Iterable[Path]) -> list[Entry]:
    """Labels, boxes and the split for those of the files that lie in a FracAtlas folder."""
    films_by_root = defaultdict(list)
    for path in files:
        if FILM_NAME.fullmatch(path.name) and path.parent.parent.name == "images":
            films_by_root[path.parents[2]].append(path)
    entries = []
    for root, films in films_by_root.items():
        if is_root(root):
            table = read_table(root / INDEX)
            table.require("image_id", "fractured", *FLAGS)
            rows = {row.cells["image_id"]: row for row in table.rows}
            entries += [_entry(root, path, rows[path.name]) for path in films if path.name in rows]
    return entries


def _entry(root: Path, path: Path, row: Row) -> Entry:
    block = int(path.stem.removeprefix("IMG")) // BLOCK
    fractured = row.cells["fractured"] == "1"
    return Entry(
        source=str(path),
        keys={IdentifierKind.CASE_ID: f"{FRACATLAS}/{path.stem}"},
        files=(str(path),),
        patient_id=f"{FRACATLAS}/{block}",
        findings=Findings(FractureType.UNSPECIFIED if fractured else FractureType.NONE),
        covariates={flag: float(row.cells[flag] == "1") for flag in FLAGS},
        boxes=(_boxes(root / "Annotations" / "YOLO" / f"{path.stem}.txt"),),
        split=Split.TEST if block % 5 == 0 else Split.VALIDATION if block % 10 == 1 else Split.TRAIN,
        dataset=FRACATLAS,
    )


def _boxes(path: Path) -> tuple[Box, ...]:
    """YOLO lines: class, centre and size, in fractions of the film after its EXIF rotation."""
    try:
        lines = path.read_text().splitlines() if path.is_file() else []
        regions = [[float(number) for number in line.split()[1:]] for line in lines if line.strip()]
        return tuple(
            Box(max(0, x - width / 2), max(0, y - height / 2), min(1, x + width / 2), min(1, y + height / 2))
            for x, y, width, height in regions
        )
    except ValueError as error:
        raise CoxaError(f"{path} does not hold YOLO boxes, five numbers a line.") from error
