"""Where two reports of one examination contradict each other."""

from core.reports.reading import FINDING_NAMES, Reading
from domain.findings import FractureType, Side, Statement


def disagreements(first: Reading, second: Reading | Statement) -> tuple[str, ...]:
    """The findings that both state and that conflict. Saying less, or nothing, is no conflict."""
    one, other = first.findings, second.findings
    conflicts = (
        _fractures_conflict(one.fracture, other.fracture),
        Side.UNKNOWN not in (one.side, other.side) and one.side is not other.side,
        {one.displaced, other.displaced} == {True, False},
        _grades_conflict(first.grade, second.grade),
        {one.arthrosis, other.arthrosis} == {True, False},
    )
    return tuple(name for name, conflict in zip(FINDING_NAMES, conflicts, strict=True) if conflict)


def _fractures_conflict(one: FractureType, other: FractureType) -> bool:
    if one is other or FractureType.UNKNOWN in (one, other):
        return False
    return FractureType.NONE in (one, other) or FractureType.UNSPECIFIED not in (one, other)


def _grades_conflict(one: str | None, other: str | None) -> bool:
    """Only within one system, and "Garden III/IV" agrees with either stage."""
    if one is None or other is None:
        return False
    (system, classes), (other_system, other_classes) = one.split(), other.split()
    return system == other_system and set(classes.split("/")).isdisjoint(other_classes.split("/"))
