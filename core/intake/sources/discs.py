"""Discs: a DICOMDIR (PS3.10), the files that it lists, and a viewer with pictures of its own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.discovery import DISC_INDEX
from core.imaging.dicom import open_dicom
from core.imaging.elements import texts
from core.intake.outcome import Problem
from core.intake.sources.source import Expected, Source


def is_disc_index(path: Path) -> bool:
    return _on_disc(path).name == DISC_INDEX


def follow_indexes(sources: Sequence[Source], problems: list[Problem]) -> list[Source]:
    """An index is often out of date, so DICOM files that it leaves out are taken too."""
    indexes = [source for source in sources if is_disc_index(source.path)]
    others = [source for source in sources if not is_disc_index(source.path)]
    # An upload has lost the folders that its index speaks of.
    discs = {index.path.parent: index for index in indexes if not index.is_lone_upload}
    if not discs:
        return others
    listed = {_on_disc(path): path for index in discs.values() for path in _listed(index, problems)}
    present = {_on_disc(source.path) for source in others}
    cause = "the disc's DICOMDIR lists it, but it is not there"
    problems += [Problem(str(path), cause) for plain, path in listed.items() if plain not in present]

    def as_part_of_its_disc(source: Source) -> Source:
        if _on_disc(source.path) in listed:
            return replace(source, expected=Expected.IMAGE)
        if source.expected is Expected.ANYTHING and not discs.keys().isdisjoint(source.path.parents):
            return replace(source, expected=Expected.DICOM_OR_OTHER)
        return source

    return list(map(as_part_of_its_disc, others))


def _listed(index: Source, problems: list[Problem]) -> list[Path]:
    try:
        records = open_dicom(index.content()).DirectoryRecordSequence
        names = [texts(record, "ReferencedFileID") for record in records]
    except Exception:  # pydicom raises errors of every type on a damaged file
        problems.append(
            Problem(str(index.path), "it is damaged, so the disc was not checked for missing files")
        )
        return []
    return [index.path.parent.joinpath(*parts) for parts in names if any(parts)]


def _on_disc(path: Path) -> Path:
    """Systems show a disc's IM1 as im1 or IM1.;1 too."""
    return Path(str(path).casefold().removesuffix(";1").removesuffix("."))
