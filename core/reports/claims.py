"""What each statement claims about a fracture, completed from the statements around it."""

from dataclasses import dataclass, field

from core.reports.context import Marks
from core.reports.cues import Hit, Role
from core.reports.passages import Passage
from core.reports.places import Place, place_of
from core.reports.statements import Statement

_NEIGHBOURS = 3


@dataclass(slots=True, eq=False)
class Claim:
    anchor: Hit
    mark: Role | None
    place: Place
    passage: Passage
    hits: list[Hit] = field(
        default_factory=list
    )  # its statement's, and those of later ones that go on about it

    def having(self, role: Role) -> list[Hit]:
        return [hit for hit in self.hits if hit.role is role]


def fracture_claims(passage: Passage, marks: Marks) -> list[Claim]:
    claims: list[Claim] = []
    previous: list[Statement] = []
    heading: list[Hit] = []  # the side in "Left hip:"
    implant: list[Hit] = []
    current: Claim | None = None
    for sentence in passage.sentences:
        heading = _heading(sentence[0]) or heading
        for index, statement in enumerate(sentence):
            anchor = statement.anchor or next(iter(statement.having(Role.GRADE)), None)
            if anchor and anchor.role is Role.IMPLANT:
                implant = place_of(statement).sides or implant
            if (
                anchor
                and anchor.role in (Role.FRACTURE, Role.SIGN, Role.GRADE)
                and not (current and anchor.role is Role.GRADE)
            ):
                before, after = (
                    sentence[max(0, index - _NEIGHBOURS) : index],
                    sentence[index + 1 : index + _NEIGHBOURS],
                )
                claim = Claim(anchor, marks[anchor.start], place_of(statement), passage, list(statement.hits))
                if claim.mark is not Role.NEGATED:
                    _borrow_place(claim, [*before[::-1], *after, *previous[: -_NEIGHBOURS - 1 : -1]], marks)
                    _borrow_side(claim, statement, before, heading, implant)
                    claim.mark = _age(claim, before, after, marks)
                    current = claim
                claims.append(claim)
            elif current and _goes_on(statement):
                current.hits += statement.hits
                if anchor is None and not current.place.sides:
                    current.place.sides = place_of(statement).sides
        previous = sentence
    return claims


def _heading(statement: Statement) -> list[Hit]:
    for index, hit in enumerate(statement.hits):
        if hit.role is Role.COLON:
            return [each for each in statement.hits[:index] if each.role is Role.SIDE]
        if hit is statement.anchor:
            return []
    return (
        statement.having(Role.SIDE)
        if all(hit.role in (Role.SIDE, Role.SITE, Role.AND) for hit in statement.hits)
        else []
    )


def _goes_on(statement: Statement) -> bool:
    """ "It is displaced." and "Garden III." say more about the last fracture."""
    is_open = statement.anchor is None or statement.anchor.role in (Role.FINDING, Role.NORMAL)
    return is_open and any(hit.role in (Role.DISPLACED, Role.FEATURE, Role.GRADE) for hit in statement.hits)


def _borrow_place(claim: Claim, neighbours: list[Statement], marks: Marks) -> None:
    """ "Sclerotic line across the right femoral neck; a fracture cannot be excluded." """
    for neighbour in neighbours:
        anchor = neighbour.anchor
        if anchor and (
            marks[anchor.start] in (Role.NEGATED, Role.HISTORICAL) or not _may_be_the_fracture(anchor)
        ):
            continue
        theirs, ours = place_of(neighbour), claim.place
        is_same_site = (
            not ours.is_specific or not theirs.is_specific or ours.fracture_type is theirs.fracture_type
        )
        is_same_side = (
            not ours.sides or not theirs.sides or ours.sides[0].value[0] == theirs.sides[0].value[0]
        )
        is_bystander = (
            anchor is None and theirs.site is not None and theirs.site.value in ("other", "elsewhere")
        )
        if is_same_site and is_same_side and not is_bystander:
            ours.site = ours.site if ours.is_specific or not theirs.is_specific else theirs.site
            ours.sides = ours.sides or theirs.sides


def _may_be_the_fracture(anchor: Hit) -> bool:
    return anchor.role in (Role.SIGN, Role.ABNORMALITY) or anchor.value == "in_bone"


def _borrow_side(
    claim: Claim, statement: Statement, before: list[Statement], heading: list[Hit], implant: list[Hit]
) -> None:
    place = claim.place
    is_at_implant = place.site is not None and place.site.value == "periprosthetic"
    is_joined = bool(before) and statement.hits[0].role in (Role.WITH, Role.AND, Role.BECAUSE, Role.INDICATES)
    joined = place_of(before[-1]).sides if is_joined else []
    place.sides = (
        place.sides
        or (implant if is_at_implant else [])
        or heading
        or [hit for hit in joined if not hit.value.startswith("both")]
    )


def _age(claim: Claim, before: list[Statement], after: list[Statement], marks: Marks) -> Role | None:
    """A fracture that an implant was put in for is not a new one."""
    if any(
        marks[hit.start] is not Role.NEGATED and hit.start < claim.anchor.start
        for hit in claim.having(Role.ACUTE)
    ):
        return None if claim.mark is Role.HISTORICAL else claim.mark
    if claim.mark is not None or (claim.place.site and claim.place.site.value == "periprosthetic"):
        return claim.mark
    for neighbour, opening in [(each, claim.hits[0]) for each in before[-1:]] + [
        (each, each.hits[0]) for each in after[:1]
    ]:
        implant = neighbour.anchor
        if (
            implant is None
            or implant.role is not Role.IMPLANT
            or marks[implant.start] not in (None, Role.HISTORICAL)
        ):
            continue
        sides = {hit.value[0] for hit in (*place_of(neighbour).sides, *claim.place.sides)}
        follows_implant = implant.start < claim.anchor.start
        is_reason = follows_implant and opening.role is Role.BECAUSE
        is_fixed = (
            implant.value == "fixation"
            and opening.role not in (Role.TURN, Role.AND)
            and not (follows_implant and opening.role in (Role.WITH, Role.COMMA))
        )
        is_advised = any(hit.value == "advised" for hit in neighbour.hits)
        if len(sides) < 2 and (is_reason or is_fixed) and not is_advised:
            return Role.HISTORICAL
    return None
