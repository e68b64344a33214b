"""Taking a fracture's site and side from a statement nearby, when its own gives none."""

from core.reports.context import Marks
from core.reports.cues import Role
from core.reports.places import Place, one_side, place_of
from core.reports.statements import Statement


def may_show_the_fracture(statement: Statement, marks: Marks) -> bool:
    """Such as "Sclerotic line across the right femoral neck", which tells where a fracture would be."""
    anchor = statement.anchor
    if anchor is None:
        is_elsewhere = any(hit.value in ("other", "elsewhere", "soft") for hit in statement.having(Role.SITE))
        is_described = bool(statement.having(Role.FEATURE) or statement.having(Role.DISPLACED))
        return is_described or not (is_elsewhere or statement.having(Role.NEGATED))
    is_suggestive = anchor.role in (Role.SIGN, Role.ABNORMALITY) or anchor.value == "in_bone"
    return is_suggestive and marks[anchor.start] not in (Role.NEGATED, Role.HISTORICAL)


def borrow_place(ours: Place, neighbours: list[Statement], marks: Marks) -> None:
    for neighbour in neighbours:
        if ours.is_specific and ours.sides:
            return
        if may_show_the_fracture(neighbour, marks) and ours.fits(theirs := place_of(neighbour, marks)):
            ours.site = theirs.site if theirs.is_specific and not ours.is_specific else ours.site
            ours.sides = ours.sides or (theirs.sides if neighbour.anchor else one_side(theirs.sides))
