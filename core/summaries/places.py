"""Where a statement puts its finding: the places, each with its side."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from core.reports.cues import Hit, Role
from core.summaries.facts import OPPOSITE, SIDES, Place
from core.summaries.glossary import Kind, Term, term_of, terms
from domain.findings import Side

_DIVIDING = (Role.AND, Role.OR, Role.COMMA, Role.WITH)
_RELATIONS = {Role.NEAR: "near", Role.EXTENDING: "reaching"}
_PLURAL = re.compile(r"(?:[^siu]s|(?<!broc)(?<!be)(?<!becc)en|rami|apices|vertebrae|femora)$")


@dataclass
class _Run:
    """The words about one place: "neck of the left femur"."""

    relation: str
    sides: list[str] = field(default_factory=list)
    places: list[tuple[Term, bool]] = field(default_factory=list)


def is_plural(hit: Hit, keys: Sequence[str]) -> bool:
    return bool(_PLURAL.search(keys[hit.end - 1]))


def sides_in(hits: Iterable[Hit]) -> list[str]:
    return list(filter(None, map(_side, hits)))


def _side(hit: Hit) -> str | None:
    if hit.role is Role.OPPOSITE:
        return OPPOSITE
    stated = hit.value.partition("_")[0]
    return stated if stated in SIDES else term.side if (term := term_of(hit)) else None


def joint_side(sides: Iterable[str | None]) -> str | None:
    """ "The other, left hip" is the left."""
    stated = set(filter(None, sides))
    stated = stated - {OPPOSITE} or stated
    return Side.BOTH if len(stated) > 1 else next(iter(stated), None)


def places_in(hits: Sequence[Hit], keys: Sequence[str]) -> list[Place]:
    runs = [_Run("in")]
    for hit in hits:
        if hit.role in _RELATIONS or (hit.role in _DIVIDING and runs[-1].places):
            runs.append(_Run(_RELATIONS.get(hit.role, runs[-1].relation)))
        runs[-1].sides += sides_in([hit])
        if (term := term_of(hit)) and term.kind is Kind.PLACE:
            runs[-1].places.append((terms()[term.means or term.id], is_plural(hit, keys)))
        elif hit.value == "trochanteric" and hit.role is Role.FRACTURE:
            runs[-1].places.append((terms()["trochanteric_region"], False))
    if len(runs) > 1 and not runs[-1].places:  # "on the left and on the right"
        last = runs.pop()
        runs[-1].sides += last.sides
    shared = joint_side(sides_in(hits))
    found: dict[tuple[Term, str], Place] = {}
    for run in runs:
        for term, plural in _closest(run.places):
            # In "the pelvis and left hip" the pelvis has no side.
            side = joint_side(run.sides) or (shared if len(runs) == 1 or term.is_paired else None)
            earlier = found.get((term, run.relation))
            side = joint_side([side, earlier and earlier.side])
            found[term, run.relation] = Place(term, side, plural, run.relation)
    return list(found.values())


def has_rival_sides(hits: Sequence[Hit]) -> bool:
    """Left and right with no "and" between them are seldom both meant of one finding."""
    sides = set(sides_in(hits))
    return {Side.LEFT, Side.RIGHT} <= sides and not any(hit.role in (Role.AND, Role.OR) for hit in hits)


def _closest(places: list[tuple[Term, bool]]) -> list[tuple[Term, bool]]:
    """ "The neck of the femur" is the neck."""
    definite = [each for each in places if not each[0].vague] or places[:1]
    return [
        (term, plural)
        for term, plural in definite
        if not any(other is not term and other.is_a(term.id) for other, _ in definite)
    ]
