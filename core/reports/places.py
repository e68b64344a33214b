"""The site and side that a statement gives its finding."""

from dataclasses import dataclass

from core.reports.cues import CLAUSE_ENDS, TRIGGERS, Hit, Role
from core.reports.statements import Statement
from domain.findings import FractureType, Side

# When a statement names several sites, the first of these decides.
_TYPES = {
    "periprosthetic": FractureType.OTHER,
    "neck": FractureType.NECK,
    "trochanteric": FractureType.TROCHANTERIC,
    "other": FractureType.OTHER,
    "elsewhere": FractureType.OTHER,
    "hip": FractureType.UNSPECIFIED,
}
_RANKS = {"periprosthetic": 0, "neck": 1, "trochanteric": 1, "other": 2, "elsewhere": 2, "hip": 3}
_PART_ENDS = CLAUSE_ENDS | {Role.AND, Role.EXTENDING}


@dataclass(slots=True)
class Place:
    site: Hit | None
    sides: list[Hit]

    @property
    def fracture_type(self) -> FractureType:
        return _TYPES[self.site.value] if self.site else FractureType.UNSPECIFIED

    @property
    def is_specific(self) -> bool:
        return self.fracture_type is not FractureType.UNSPECIFIED


def side_of(sides: list[Hit]) -> Side:
    named = {Side(hit.value.removesuffix("_after")) for hit in sides}
    return Side.BOTH if len(named) > 1 else named.pop() if named else Side.UNKNOWN


def place_of(statement: Statement) -> Place:
    own, others = _parts(statement)
    site = _best_site([hit for part in own for hit in part])
    if site is None or site.value == "hip":
        # "with displacement of the femoral shaft" names no fracture site, and ", subcapital" does.
        asides = [
            hit
            for part in others
            for hit in part
            if hit.value in ("neck", "trochanteric", "periprosthetic")
            or not any(each.role in (Role.WITH, Role.FEATURE, Role.DISPLACED, Role.VERB) for each in part)
        ]
        site = _best_site([*([site] if site else []), *asides])
    # In "left femoral neck and right pubic ramus", each site has its own side.
    fitting = [
        part for part in own if (named := _best_site(part)) is None or named.value == (site or named).value
    ]
    for parts in (fitting, own, *([part] for part in others)):
        if sides := [hit for part in parts for hit in _first_side(part, statement.anchor)]:
            return Place(site, sides)
    return Place(site, [])


def _parts(statement: Statement) -> tuple[list[list[Hit]], list[list[Hit]]]:
    """The anchor's own clause, divided at "and"; and the other clauses, those that follow it first."""
    clauses: list[list[list[Hit]]] = [[[]]]
    own = 0
    for hit in statement.hits:
        if hit.role is Role.AND:
            clauses[-1].append([])
        elif hit.role in _PART_ENDS or (
            hit.role in TRIGGERS and hit.value != "backward" and _is_after(hit, statement)
        ):
            clauses.append([[]])
        clauses[-1][-1].append(hit)
        if hit is statement.anchor:
            own = len(clauses) - 1
    return clauses[own], [part for clause in clauses[own + 1 :] + clauses[:own] for part in clause]


def _is_after(hit: Hit, statement: Statement) -> bool:
    return statement.anchor is not None and hit.start > statement.anchor.start


def _best_site(hits: list[Hit]) -> Hit | None:
    sites = (hit for hit in hits if hit.role is Role.SITE and hit.value in _RANKS)
    return min(sites, key=lambda hit: _RANKS[hit.value], default=None)


def _first_side(part: list[Hit], anchor: Hit | None) -> list[Hit]:
    """One side a part, the nearest: a second belongs to something that the lexicon does not know."""
    sides = [hit for hit in part if hit.role is Role.SIDE]
    if len(sides) > 1 and anchor and not any(hit.role is Role.OR for hit in part):
        return [min(sides, key=lambda hit: (hit.value == "both", abs(hit.start - anchor.start)))]
    return sides
