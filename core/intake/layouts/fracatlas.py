"""FracAtlas (Abedeen et al., Scientific Data 2023), recognised by its layout, whole or in part."""

import re
from collections import defaultdict
from collections.abc import Sequence

from core.intake.entries import Entry
from core.intake.layouts.annotation import Annotation
from core.intake.layouts.yolo import read_boxes
from core.intake.sources import Source
from core.tables import Row, parse_table
from domain.datasets import FRACATLAS
from domain.errors import CoxaError
from domain.findings import Box, Findings, FractureType
from domain.records import IdentifierKind, Split

ARTICLE, ARCHIVE = 22363012, "FracAtlas.zip"  # at figshare
INDEX = "dataset.csv"
BESIDE_FILMS = (INDEX, "Annotations", "Utilities")
FILM_NAME = re.compile(r"IMG(\d{7})\.jpg")
FLAGS = ("hand", "leg", "hip", "shoulder", "mixed", "hardware", "multiscan", "frontal", "lateral", "oblique")
# The set has no patient ids, but neighbouring numbers are often one patient.
BLOCK = 20


def without_annotations(sources: Sequence[Source]) -> list[Source]:
    """The index, outlines and notebooks beside FracAtlas's films are not worth counting as skipped."""
    roots = {index.path.parent for index in _films_by_index(sources)}
    return [
        source
        for source in sources
        if not any(source.path.is_relative_to(root / part) for root in roots for part in BESIDE_FILMS)
    ]


def annotate(sources: Sequence[Source]) -> dict[Source, Annotation]:
    """Labels, boxes and the split for those of the files that lie in a FracAtlas folder."""
    annotations = {}
    for index, films in _films_by_index(sources).items():
        table = parse_table(INDEX, index.content())
        table.require("image_id", "fractured", *FLAGS)
        rows = {row.cells["image_id"]: row for row in table.rows}
        for film in (film for film in films if film.path.name in rows):
            labels = index.neighbour(index.path.parent / "Annotations" / "YOLO" / f"{film.path.stem}.txt")
            annotations[film] = Annotation(
                _entry(film, rows[film.path.name]), _boxes(labels) if labels else ()
            )
    return annotations


def _films_by_index(sources: Sequence[Source]) -> dict[Source, list[Source]]:
    films = defaultdict(list)
    for source in sources:
        if FILM_NAME.fullmatch(source.path.name) and source.path.parent.parent.name == "images":
            films[Source(source.path.parents[2] / INDEX, source.volume)].append(source)
    return {index: found for index, found in films.items() if index.volume.holds(index.path)}


def _entry(film: Source, row: Row) -> Entry:
    block = int(film.path.stem.removeprefix("IMG")) // BLOCK
    fractured = row.cells["fractured"] == "1"
    return Entry(
        source=str(film.path),
        keys={IdentifierKind.CASE_ID: f"{FRACATLAS}/{film.path.stem}"},
        files=(str(film.path),),
        patient_id=f"{FRACATLAS}/{block}",
        findings=Findings(FractureType.UNSPECIFIED if fractured else FractureType.NONE),
        covariates={flag: float(row.cells[flag] == "1") for flag in FLAGS},
        split=Split.TEST if block % 5 == 0 else Split.VALIDATION if block % 10 == 1 else Split.TRAIN,
        dataset=FRACATLAS,
    )


def _boxes(labels: Source) -> tuple[Box, ...]:
    try:
        return tuple(box for _, box in read_boxes(labels))
    except CoxaError as error:
        raise CoxaError(f"{labels.path}: {error}.") from error
