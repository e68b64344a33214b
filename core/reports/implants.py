"""What an implant beside a fracture says: it was put in for it, or the bone broke around it."""

from dataclasses import replace

from core.reports.context import Marks
from core.reports.cues import Role
from core.reports.places import Place, place_of
from core.reports.statements import Statement
from domain.findings import FractureType

_OPENING_A_NOUN = frozenset({Role.SITE, Role.FRACTURE, Role.DISPLACED})


def place_at_implant(place: Place, following: Statement, marks: Marks) -> Place:
    """As in "fracture at the tip of the right nail"."""
    implant = _implant(following, place, marks) if following.hits[0].role is Role.NEAR else None
    if implant is None or (
        implant == "fixation" and place.fracture_type is not FractureType.OTHER and place.is_specific
    ):
        return place
    site = replace(following.hits[0], role=Role.SITE, value="periprosthetic")
    return Place(site, place.sides or place_of(following, marks).sides)


def is_operated(
    statement: Statement, place: Place, before: list[Statement], after: list[Statement], marks: Marks
) -> bool:
    """`before` and `after` hold the statements beside this one."""
    if place.is_at_implant:
        return False
    joint, earlier = statement.hits[0].role, _implant(before[-1], place, marks) if before else None
    is_sequel = any(each.anchor and each.anchor.value == "sequel" for each in before[-1:])
    # The articles are skipped, so "Verschraubung einer Fraktur" shows no joint at all.
    is_genitive = joint in _OPENING_A_NOUN and not (earlier and before[-1].having(Role.SIDE))
    # "hemiarthroplasty for a neck fracture", "screws across the fracture"
    if ((earlier or is_sequel) and joint is Role.BECAUSE) or (
        earlier == "fixation" and (joint is Role.PREPOSITION or is_genitive)
    ):
        return True
    # "fracture with a nail in situ"; a prosthesis there is more likely what it broke around.
    later = _implant(after[0], place, marks) if after else None
    return later == "fixation" and after[0].hits[0].role not in (Role.TURN, Role.AND, Role.NEAR)


def _implant(statement: Statement, place: Place, marks: Marks) -> str | None:
    """The kind of implant that the statement puts in this hip."""
    anchor = statement.anchor
    if (
        anchor is None
        or anchor.role is not Role.IMPLANT
        or marks[anchor.start] not in (None, Role.HISTORICAL)
    ):
        return None
    is_advised = any(hit.value == "advised" for hit in statement.hits)
    is_opposite = bool(statement.having(Role.OPPOSITE)) or not place.fits(
        Place(None, place_of(statement, marks).sides)
    )
    return None if is_advised or is_opposite else anchor.value
