"""The side, displacement and class of the diagnosed fracture, and arthrosis. Each comes with its words."""

from core.reports.claims import Claim
from core.reports.cues import Hit, Role
from core.reports.neighbours import may_show_the_fracture
from core.reports.passages import Parse
from core.reports.places import place_of, side_of
from core.reports.sections import SectionKind
from domain.findings import Side

_DISPLACED = {"displaced": True, "undisplaced": False}
_SPARING_MARKS = {Role.FRACTURE: Role.NEGATED, Role.NORMAL: None}


def side(claims: list[Claim], parse: Parse) -> list[Hit]:
    """Never from the history, whose side is where it hurts."""
    if sided := [claim for claim in claims if claim.place.sides]:
        first = sided[0]
        as_sure = (claim for claim in sided if claim.mark is None or first.mark is not None)
        return [hit for claim in as_sure if claim.passage is first.passage for hit in claim.place.sides]
    described = [
        hit
        for each in parse.statements()
        if may_show_the_fracture(each, parse.marks)
        for hit in each.having(Role.SIDE)
    ]
    # An examination of one hip: "Exam: X-ray left hip".
    titles = [passage for passage in parse.passages if passage.section.kind is SectionKind.OTHER]
    examined = [hit for passage in titles[:2] for hit in passage.hits if hit.role is Role.SIDE]
    candidates = (described, examined, _side_of_spared_site(claims[0], parse))
    return next((hits for hits in candidates if side_of(hits) in (Side.LEFT, Side.RIGHT)), [])


def _side_of_spared_site(claim: Claim, parse: Parse) -> list[Hit]:
    """As in "No left neck fracture, but a trochanteric one", which sets two sites of one hip apart."""
    places = (
        place_of(statement, parse.marks)
        for anchor, statement in parse.statements_about(set(_SPARING_MARKS))
        if anchor.start < claim.anchor.start and parse.marks[anchor.start] is _SPARING_MARKS[anchor.role]
    )
    return [hit for place in places if not place.fits(claim.place) for hit in place.sides]


def grade(claims: list[Claim], parse: Parse) -> Hit | None:
    grades = (hit for claim in claims for hit in claim.having(Role.GRADE))
    return next((hit for hit in grades if parse.marks[hit.start] is not Role.NEGATED), None)


def displaced(claims: list[Claim], graded: Hit | None, parse: Parse) -> tuple[bool | None, list[Hit]]:
    """The word itself decides; then a Garden stage; then what implies it, such as shortening."""
    hits = [hit for claim in claims for hit in claim.hits if hit.role in (Role.DISPLACED, Role.FEATURE)]
    for hit in hits:
        if hit.value in _DISPLACED and parse.marks[hit.start] is not Role.HYPOTHETICAL:
            return _DISPLACED[hit.value] != (parse.marks[hit.start] is Role.NEGATED), [hit]
    if graded and (staged := graded.value.partition(" ")[2]):
        return _DISPLACED[staged], [graded]
    for hit in hits:
        if hit.value.endswith(" implied") and parse.marks[hit.start] is None:
            return _DISPLACED[hit.value.removesuffix(" implied")], [hit]
    return None, []


def arthrosis(parse: Parse) -> tuple[bool | None, list[Hit]]:
    """Of a hip, and either will do."""
    found: dict[bool, list[Hit]] = {True: [], False: []}
    for anchor, statement in parse.statements_about({Role.ARTHROSIS}):
        sites, mark = {hit.value for hit in statement.having(Role.SITE)}, parse.marks[anchor.start]
        is_elsewhere = "elsewhere" in sites and "hip" not in (*sites, anchor.value)
        is_replaced = statement.hits[0].role is Role.BECAUSE  # "hip replacement for osteoarthritis"
        if not is_elsewhere and not is_replaced and mark not in (Role.HYPOTHETICAL, Role.QUESTIONED):
            found[mark is not Role.NEGATED].append(anchor)
    return (True, found[True]) if found[True] else (False if found[False] else None, found[False])
