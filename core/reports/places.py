"""The site and side that a statement gives its finding."""

from dataclasses import dataclass, replace

from core.reports.context import Marks
from core.reports.cues import CLAUSE_ENDS, TRIGGERS, Hit, Role
from core.reports.statements import Statement
from domain.findings import FractureType, Side

# Of several sites in one clause, the lowest rank decides, and then the first.
_RANKS = {"periprosthetic": 0, "neck": 1, "trochanteric": 1, "nof": 1.5, "other": 2, "elsewhere": 2, "hip": 3}
_TYPES = {
    "neck": FractureType.NECK,
    "nof": FractureType.NECK,
    "trochanteric": FractureType.TROCHANTERIC,
    "hip": FractureType.UNSPECIFIED,
}
_CLAUSE_STARTS = CLAUSE_ENDS | {Role.EXTENDING, Role.NEAR}
_DESCRIBING = frozenset({Role.WITH, Role.NEAR, Role.FEATURE, Role.DISPLACED, Role.VERB})


@dataclass(slots=True)
class Place:
    site: Hit | None
    sides: list[Hit]

    @property
    def fracture_type(self) -> FractureType:
        return _TYPES.get(self.site.value, FractureType.OTHER) if self.site else FractureType.UNSPECIFIED

    @property
    def is_specific(self) -> bool:
        return self.site is not None and self.site.value != "hip"

    @property
    def is_loose(self) -> bool:
        """Open to a closer name. In Britain any hip fracture is a "neck of femur fracture"."""
        return self.site is None or self.site.value in ("hip", "nof")

    @property
    def is_at_implant(self) -> bool:
        return self.site is not None and self.site.value == "periprosthetic"

    def fits(self, other: Place) -> bool:
        """Whether the two can be one place."""
        sites_differ = (
            self.is_specific and other.is_specific and self.fracture_type is not other.fracture_type
        )
        return not sites_differ and {side_of(self.sides), side_of(other.sides)} != {Side.LEFT, Side.RIGHT}


def side_of(sides: list[Hit]) -> Side:
    named = {hit.value.removesuffix("_after") for hit in sides}
    return Side.BOTH if len(named) > 1 else Side(named.pop()) if named else Side.UNKNOWN


def one_side(sides: list[Hit]) -> list[Hit]:
    return [] if side_of(sides) is Side.BOTH else sides


def place_of(statement: Statement, marks: Marks) -> Place:
    own, others = _parts(statement, marks)
    site = _best_site([hit for part in own for hit in part])
    if site is None or site.value == "hip":
        # "with displacement of the femoral shaft" names no fracture site, and ", subcapital" does.
        asides = [
            hit
            for part in others
            for is_description in [any(each.role in _DESCRIBING for each in part)]
            for hit in part
            if _RANKS.get(hit.value, 2) < 2 or not is_description
        ]
        site = _best_site([*([site] if site else []), *asides, *_implied_sites(statement)])
    elif site.concept and site.concept.id == "greater_trochanter":
        site = _site_extended_to(statement, marks) or site
    # In "left femoral neck and right pubic ramus", each site has its own side.
    fitting = [
        part for part in own if not (named := _best_site(part)) or named.value == (site or named).value
    ]
    for parts in (fitting, own, *([part] for part in others)):
        if sides := [hit for part in parts for hit in _nearest_side(part, statement.anchor)]:
            return Place(site, sides)
    return Place(site, [])


def _parts(statement: Statement, marks: Marks) -> tuple[list[list[Hit]], list[list[Hit]]]:
    """The anchor's own clause, divided at "and"; and the other clauses, those that follow it first."""
    anchor = statement.anchor
    is_denied = anchor is not None and marks[anchor.start] is Role.NEGATED
    clauses: list[list[list[Hit]]] = [[[]]]
    own = None
    for hit in statement.hits:
        if hit.role is Role.AND:
            clauses[-1].append([])
        elif hit.role in _CLAUSE_STARTS or (own is not None and hit.role in TRIGGERS):
            clauses.append([[]])
        # "The fracture does not involve the neck"
        if is_denied or hit.role is not Role.SITE or marks[hit.start] is not Role.NEGATED:
            clauses[-1][-1].append(hit)
        if hit is anchor:
            own = len(clauses) - 1
    own = own or 0
    return clauses[own], [part for clause in clauses[own + 1 :] + clauses[:own] for part in clause]


def _site_extended_to(statement: Statement, marks: Marks) -> Hit | None:
    """A fracture of the greater trochanter that runs on between the trochanters is a hip fracture."""
    affirmed = [hit for hit in statement.hits if marks[hit.start] is None]
    is_extended = any(hit.role is Role.EXTENDING and hit.value != "sparing" for hit in affirmed)
    return next((hit for hit in affirmed if is_extended and hit.value == "trochanteric"), None)


def _implied_sites(statement: Statement) -> list[Hit]:
    """A Garden stage is a neck fracture's, whether or not the report says so."""
    telling = (hit for hit in statement.hits if hit.role in (Role.GRADE, Role.FRACTURE))
    return [replace(hit, role=Role.SITE, value=hit.value.partition(" ")[0]) for hit in telling]


def _best_site(hits: list[Hit]) -> Hit | None:
    sites = (hit for hit in hits if hit.role is Role.SITE and hit.value in _RANKS)
    return min(sites, key=lambda hit: _RANKS[hit.value], default=None)


def _nearest_side(part: list[Hit], anchor: Hit | None) -> list[Hit]:
    """One side a part: a second belongs to something that the lexicon does not know."""
    sides = [hit for hit in part if hit.role is Role.SIDE]
    if len(sides) > 1 and anchor and not any(hit.role is Role.OR for hit in part):
        return [min(sides, key=lambda hit: abs(hit.start - anchor.start))]
    return sides
