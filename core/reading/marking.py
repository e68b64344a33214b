"""A report in pieces, with the words behind its findings marked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from core.reading.site import read_stored
from core.reports.comparison import disagreements
from core.reports.reader import Reader, Reading
from core.reports.sections import NARRATIVE


@dataclass(frozen=True)
class Piece:
    text: str
    finding: str = ""  # whose evidence it is
    counts: bool = True  # false outside the findings and the conclusion


@dataclass(frozen=True)
class Disagreement:
    findings: Sequence[str]
    generated: Sequence[Piece]
    original: Sequence[Piece]


def marked(reading: Reading, findings: Collection[str]) -> list[Piece]:
    """Where words serve several findings, the shortest stretch shows."""
    marks, counts = [""] * len(reading.text), [False] * len(reading.text)
    spans = [(span, name) for name in findings for span in reading.evidence[name]]
    for (start, end), name in sorted(spans, key=lambda each: each[0].start - each[0].end):
        marks[start:end] = [name] * (end - start)
    for section in (section for section in reading.sections if section.kind in NARRATIVE):
        counts[section.start : section.end] = [True] * (section.end - section.start)
    runs = groupby(zip(reading.text, marks, counts, strict=True), lambda each: each[1:])
    return [Piece("".join(character for character, _, _ in run), *kind) for kind, run in runs]


def disagreement(reader: Reader, generated: str, original: str) -> Disagreement | None:
    readings = [read_stored(reader, report) for report in (generated, original)]
    names = disagreements(*readings)
    return Disagreement(names, *(marked(reading, names) for reading in readings)) if names else None
