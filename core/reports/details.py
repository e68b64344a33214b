"""The side, displacement and class of the diagnosed fracture, and arthrosis. Each comes with its words."""

from core.reports.claims import Claim
from core.reports.cues import Hit, Role
from core.reports.passages import Parse
from core.reports.places import side_of
from core.reports.sections import NARRATIVE, SectionKind
from domain.findings import Side

_DISPLACED = {"displaced": True, "undisplaced": False}


def side(claims: list[Claim], parse: Parse) -> tuple[Side, list[Hit]]:
    sided = [claim for claim in claims if claim.place.sides]
    if sided:
        first = sided[0]
        hits = [
            hit
            for claim in sided
            if claim.passage is first.passage and (claim.mark is None or first.mark is not None)
            for hit in claim.place.sides
        ]
        return side_of(hits), hits
    # An examination of one hip: "X-ray left hip". The history's side is where it hurts, which is no finding.
    titles = [passage for passage in parse.passages if passage.section.kind is SectionKind.OTHER and claims]
    hits = [hit for passage in titles[:2] for hit in passage.hits if hit.role is Role.SIDE]
    return (Side.UNKNOWN, []) if side_of(hits) is Side.BOTH else (side_of(hits), hits)


def grade(claims: list[Claim], parse: Parse) -> Hit | None:
    grades = (hit for claim in claims for hit in claim.having(Role.GRADE))
    return next((hit for hit in grades if parse.marks[hit.start] is not Role.NEGATED), None)


def displaced(claims: list[Claim], graded: Hit | None, parse: Parse) -> tuple[bool | None, list[Hit]]:
    """The words decide; without them, a Garden stage does."""
    for only in ("", "implied"):
        for claim in claims:
            for hit in claim.hits:
                said, _, how = hit.value.partition(" ")
                if hit.role not in (Role.DISPLACED, Role.FEATURE) or said not in _DISPLACED or how != only:
                    continue
                mark = parse.marks[hit.start]
                if mark is not Role.HYPOTHETICAL and not (how and mark is Role.NEGATED):
                    return _DISPLACED[said] != (mark is Role.NEGATED), [hit]
        if graded and (staged := graded.value.partition(" ")[2]):
            return _DISPLACED[staged], [graded]
    return None, []


def arthrosis(parse: Parse) -> tuple[bool | None, list[Hit]]:
    """Of a hip. In either hip is enough."""
    found: dict[bool, list[Hit]] = {True: [], False: []}
    for passage in parse.passages:
        for sentence in passage.sentences if passage.section.kind in NARRATIVE else ():
            for statement in sentence:
                anchor = statement.anchor
                if anchor is None or anchor.role is not Role.ARTHROSIS:
                    continue
                sites = {hit.value for hit in statement.having(Role.SITE)}
                mark = parse.marks[anchor.start]
                is_elsewhere = "elsewhere" in sites and "hip" not in sites and anchor.value != "hip"
                if not is_elsewhere and mark in (None, Role.SPECULATED, Role.NEGATED):
                    found[mark is not Role.NEGATED].append(anchor)
    return (True, found[True]) if found[True] else (False if found[False] else None, found[False])
