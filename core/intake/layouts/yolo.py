"""YOLO sets: for each picture a text file of boxes, and somewhere above it the names of their classes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import yaml

from core.intake.layouts.annotation import Annotation, classes_among, labelled
from core.intake.outcome import ImportOutcome, Problem
from core.intake.sources import Source
from core.intake.sources.source import Volume
from domain.errors import CoxaError
from domain.findings import Box, FractureType

PICTURES = {".png", ".jpg", ".jpeg", ".tif", ".tiff"}
CLASS_LISTS = ("data.yaml", "dataset.yaml", "data.yml", "classes.txt", "obj.names")
LIST_DEPTH = 3  # root/images/train/1.png
MAX_FRACTION = 1.01  # tools round


def annotate(sources: Sequence[Source], outcome: ImportOutcome) -> dict[Source, Annotation]:
    not_understood: set[str] = set()

    @cache
    def classes(folder: Path, volume: Volume) -> tuple[dict[int, str], dict[str, FractureType]]:
        places = [*_label_folders(folder), *folder.parents[: LIST_DEPTH - 1]]
        lists = (place / name for place in places for name in CLASS_LISTS)
        found = next((Source(path, volume) for path in lists if volume.holds(path)), None)
        names = _class_names(found) if found else {}
        understood = classes_among(names.values())
        not_understood.update(set(names.values()) - understood.keys())
        return names, understood

    annotations = {}
    for source in (source for source in sources if source.path.suffix.casefold() in PICTURES):
        names, understood = classes(source.path.parent, source.volume)
        if any(fracture.is_fracture for fracture in understood.values()) and (labels := _labels_of(source)):
            try:
                if annotation := _annotation(source, list(read_boxes(labels)), names, understood):
                    annotations[source] = annotation
            except CoxaError as error:
                outcome.problems.append(Problem(str(labels.path), str(error)))
    if not_understood:
        outcome.remarks.append(f"YOLO classes that give no label: {', '.join(sorted(not_understood))}.")
    return annotations


def read_boxes(labels: Source) -> Iterator[tuple[int, Box]]:
    """A line is a class, then centre and size or an outline's corners, in fractions of the picture."""
    try:
        for line in filter(str.strip, labels.content().decode("utf-8-sig").splitlines()):
            first, *others = line.split()
            numbers = [float(number) for number in others]
            if len(numbers) < 4 or not all(1 - MAX_FRACTION <= number <= MAX_FRACTION for number in numbers):
                raise ValueError(line)
            across, down = zip(*zip(numbers[::2], numbers[1::2], strict=True), strict=True)
            if len(numbers) == 4:
                across, down = ((centre - size / 2, centre + size / 2) for centre, size in (across, down))
            yield (
                int(first),
                Box(max(0, min(across)), max(0, min(down)), min(1, max(across)), min(1, max(down))),
            )
    except ValueError as error:
        raise CoxaError("it does not hold YOLO boxes: a class and four fractions a line") from error


def _annotation(
    source: Source,
    boxes: list[tuple[int, Box]],
    names: Mapping[int, str],
    understood: Mapping[str, FractureType],
) -> Annotation | None:
    if unnamed := {number for number, _ in boxes} - names.keys():
        raise CoxaError(f"its class {min(unnamed)} is not in the set's list of classes")
    classed = [(understood.get(names[number]), box) for number, box in boxes]
    fractures = [(fracture, box) for fracture, box in classed if fracture and fracture.is_fracture]
    if kinds := {fracture for fracture, _ in fractures}:
        kind = kinds.pop() if len(kinds) == 1 else FractureType.UNSPECIFIED
        return labelled(source, kind, tuple(box for _, box in fractures))
    # A class that is not understood may be a fracture by another name.
    return labelled(source, FractureType.NONE) if all(fracture for fracture, _ in classed) else None


def _label_folders(folder: Path) -> list[Path]:
    """Ultralytics keeps them in labels/ in place of the last images/, Darknet beside the pictures."""
    pictures = next((above for above in (folder, *folder.parents) if above.name == "images"), None)
    return [pictures.with_name("labels") / folder.relative_to(pictures), folder] if pictures else [folder]


def _labels_of(source: Source) -> Source | None:
    paths = (folder / f"{source.path.stem}.txt" for folder in _label_folders(source.path.parent))
    return next(filter(None, map(source.neighbour, paths)), None)


def _class_names(listing: Source) -> dict[int, str]:
    """Nothing if the file is about something else. The base loader keeps a class called "no" a word."""
    try:
        text = listing.content().decode("utf-8-sig")
        names = (
            yaml.load(text, yaml.BaseLoader)["names"]
            if listing.path.suffix in (".yaml", ".yml")
            else text.splitlines()
        )
        numbered = names.items() if isinstance(names, dict) else enumerate(names)
        return {int(number): name.strip() for number, name in numbered if name.strip()}
    except CoxaError, yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError, RecursionError:
        return {}
