"""Side, displacement, grade and arthrosis: as labels to learn from, and as a model may state them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from core.labels import best_label
from db import Case, Label, StoredFilm
from domain.findings import Detail, Findings, FractureType, Side, Statement
from domain.records import LabelSource

MIN_PATIENTS_A_VALUE = 10
NO, YES = "no", "yes"
LATERALITIES = {"L": Side.LEFT, "R": Side.RIGHT}
GRADES_OF = {FractureType.NECK: ("Garden", "AO 31-B"), FractureType.TROCHANTERIC: ("AO 31-A",)}
DISPLACED_GRADES = {
    f"Garden {stage}": displaced
    for displaced, stages in ((False, ("I", "II", "I/II")), (True, ("III", "IV", "III/IV")))
    for stage in stages
}


class Leaning(NamedTuple):
    value: str  # the most probable
    sure: bool


def header_sides(films: Iterable[StoredFilm]) -> list[Side]:
    return [header_side(film.header) for film in films]


def header_side(fields: Mapping[str, object]) -> Side:
    """Unknown too for a film of both hips."""
    return LATERALITIES.get(str(fields.get("laterality", "")).upper(), Side.UNKNOWN)


def labelled_details(case: Case, label: Label) -> dict[Detail, str]:
    """A table often gives only the type. The report, where it agrees, then gives the rest."""
    read = best_label(each for each in case.labels if each.source is LabelSource.REPORT)
    names_it = read and read.fracture.is_fracture and label.fracture is FractureType.UNSPECIFIED
    agrees = read and (read.fracture is label.fracture or names_it)
    details = (as_details(read.findings, read.grade) if read and agrees else {}) | as_details(
        label.findings, label.grade
    )
    filmed = set(header_sides(case.films))
    if (
        Side.UNKNOWN not in filmed
        and len(filmed) == 1
        and details.setdefault(Detail.SIDE, *filmed) not in filmed
    ):
        del details[Detail.SIDE]
    if details.get(Detail.SIDE) == Side.BOTH:
        del details[Detail.SIDE]
    return {
        each: value
        for each, value in details.items()
        if label.fracture.is_fracture or not each.is_of_the_fracture
    }


def learnable(training: Iterable[tuple[str, Mapping[Detail, str]]]) -> dict[Detail, tuple[str, ...]]:
    """From each case's patient and details: the values that enough patients have, where there are two."""
    patients = Counter(
        item for _, item in {(patient, item) for patient, details in training for item in details.items()}
    )
    common = sorted(item for item, count in patients.items() if count >= MIN_PATIENTS_A_VALUE)
    values = {detail: tuple(str(value) for each, value in common if each is detail) for detail in Detail}
    return {detail: found for detail, found in values.items() if len(found) > 1}


def stated(fracture: FractureType, leanings: Mapping[Detail, Leaning], sides: Sequence[Side]) -> Statement:
    """`sides` are the headers', from the most suspect view to the least."""
    sure = {detail: leaning.value for detail, leaning in leanings.items() if leaning.sure}
    displaced, arthrosis = (
        sure[each] == YES if each in sure else None for each in (Detail.DISPLACED, Detail.ARTHROSIS)
    )
    if not fracture.is_fracture:
        return Statement(Findings(fracture, arthrosis=arthrosis))
    grade = sure.get(Detail.GRADE)
    if grade and not grade.startswith(GRADES_OF.get(fracture, ())):
        grade = None
    if grade in DISPLACED_GRADES and displaced not in (None, DISPLACED_GRADES[grade]):
        grade = displaced = None
    displaced = DISPLACED_GRADES.get(grade or "", displaced)
    return Statement(Findings(fracture, _side(leanings.get(Detail.SIDE), sides), displaced, arthrosis), grade)


def _side(leaning: Leaning | None, sides: Sequence[Side]) -> Side:
    if leaning is None:
        return sides[0]
    filmed = set(sides if sides[0] is Side.UNKNOWN else sides[:1]) - {Side.UNKNOWN}
    if filmed and leaning.value not in filmed:
        return Side.UNKNOWN
    return Side(leaning.value) if leaning.sure or len(filmed) == 1 else Side.UNKNOWN


def as_details(findings: Findings, grade: str | None) -> dict[Detail, str]:
    words = {True: YES, False: NO, None: None}
    values = {
        Detail.SIDE: None if findings.side is Side.UNKNOWN else findings.side.value,
        Detail.DISPLACED: words[findings.displaced],
        Detail.GRADE: grade,
        Detail.ARTHROSIS: words[findings.arthrosis],
    }
    return {detail: value for detail, value in values.items() if value}
