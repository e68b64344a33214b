"""What each statement claims about a fracture, completed from the statements around it."""

from dataclasses import dataclass, field, replace
from itertools import takewhile

from core.reports.context import Marks
from core.reports.cues import Hit, Role
from core.reports.implants import is_operated, place_at_implant
from core.reports.neighbours import borrow_place
from core.reports.passages import Parse, Passage
from core.reports.places import Place, one_side, place_of, side_of
from core.reports.remarks import (
    affirmed_instead,
    is_confirmed,
    is_left_open,
    is_unclear_whether,
    last_clause,
    named_site,
    revised_mark,
)
from core.reports.statements import Sentence, Statement
from domain.findings import FractureType, Side

CLAIMING = frozenset({Role.FRACTURE, Role.SIGN, Role.GRADE})
_NEIGHBOURS = 3
_JOINTS = frozenset({Role.WITH, Role.AND, Role.BECAUSE, Role.INDICATES})
_OPPOSITES = {Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT}


@dataclass(slots=True, eq=False)
class Claim:
    anchor: Hit
    mark: Role | None
    place: Place
    passage: Passage
    hits: list[Hit]  # its statement's, and those of later ones that go on about it
    is_referral: bool = False  # may be the referrer's suspicion

    def having(self, role: Role) -> list[Hit]:
        return [hit for hit in self.hits if hit.role is role]


@dataclass(slots=True)
class _Behind:
    """What the sentences so far have established."""

    sentence: list[Statement] = field(default_factory=list)  # the last one
    heading: list[Hit] = field(default_factory=list)  # the side in "Left hip:"
    implant: list[Hit] = field(default_factory=list)  # the side of the last implant
    side: list[Hit] = field(default_factory=list)  # the last side named


def fracture_claims(passage: Passage, parse: Parse) -> list[Claim]:
    claims: list[Claim] = []
    behind, current, marks = _Behind(), None, parse.marks
    for number, whole in enumerate(passage.sentences):
        sentence = whole.statements()
        behind.heading = _heading(sentence[0]) or behind.heading
        for index, statement in enumerate(sentence):
            anchor = statement.anchor or (None if current else next(iter(statement.having(Role.GRADE)), None))
            if anchor and anchor.role in CLAIMING:
                claim = Claim(
                    anchor, marks[anchor.start], place_of(statement, marks), passage, [*statement.hits]
                )
                if (
                    claim.mark is Role.NEGATED
                    and claim.place.is_specific
                    and is_left_open(statement.hits, anchor)
                ):
                    claim.mark = Role.SPECULATED
                if claim.mark is not Role.NEGATED:
                    _complete(claim, sentence, index, behind, marks)
                    if statement is sentence[-1]:
                        _hear_remarks(
                            claim, whole, passage.sentences[number + 1 : number + 1 + _NEIGHBOURS], parse
                        )
                    # "a fracture with a cortical step, displaced" goes on about the fracture.
                    if current and anchor.role is Role.SIGN:
                        current.hits += statement.hits
                    else:
                        if current:
                            current.hits += _grades_of_whole(current, claim)
                        current = claim
                claim.place.sides = claim.place.sides or behind.heading
                claims.append(claim)
                if claim.mark is Role.NEGATED and (instead := affirmed_instead(statement.hits, anchor)):
                    claims.append(Claim(anchor, None, instead, passage, []))
            elif anchor and anchor.role is Role.IMPLANT:
                behind.implant = place_of(statement, marks).sides or behind.heading or behind.implant
            elif current and _goes_on(statement):
                current.hits += statement.hits
            behind.side = statement.having(Role.SIDE)[-2:] or behind.side
        behind.sentence = sentence
    return claims


def _complete(claim: Claim, sentence: list[Statement], index: int, behind: _Behind, marks: Marks) -> None:
    statement = sentence[index]
    before, after = sentence[max(0, index - _NEIGHBOURS) : index], sentence[index + 1 : index + _NEIGHBOURS]
    place = claim.place = place_at_implant(claim.place, after[0], marks) if after else claim.place
    place.sides = place.sides or _opposite(statement, behind.side)
    borrow_place(place, [*before[::-1], *after, *behind.sentence[: -_NEIGHBOURS - 1 : -1]], marks)
    if place.is_at_implant and not place.sides:
        later = (
            place_of(each, marks).sides for each in after if each.anchor and each.anchor.role is Role.IMPLANT
        )
        place.sides = one_side(next(filter(None, later), behind.implant))
    place.sides = place.sides or behind.heading
    joint = statement.hits[0]
    # "Bij de prothese links een fractuur": nothing parts the two.
    is_joined = joint is claim.anchor or joint.role in _JOINTS or joint.value == "except"
    if not place.sides and before and is_joined:
        place.sides = one_side(place_of(before[-1], marks).sides)

    if claim.mark in (Role.SPECULATED, Role.QUESTIONED) and is_confirmed(statement, marks):
        claim.mark = None
    if claim.mark is Role.HYPOTHETICAL and is_unclear_whether(statement, marks):
        claim.mark = Role.SPECULATED
    is_new = any(hit.start < claim.anchor.start for hit in statement.having(Role.ACUTE))
    if claim.mark is None and not is_new and is_operated(statement, place, before, after, marks):
        claim.mark = Role.HISTORICAL
    follows_complaint = any(
        each.anchor and each.anchor.value == "clinical" for each in before + behind.sentence[-1:]
    )
    claim.is_referral = claim.mark is Role.SPECULATED and follows_complaint


def _hear_remarks(claim: Claim, sentence: Sentence, later: list[Sentence], parse: Parse) -> None:
    """Take in the sentence's last clause, and the sentences after it that have no finding of their own."""
    clause = last_clause(claim.hits, claim.anchor)
    remarks = [(clause, clause[0].start, sentence.end)] if clause else []
    for each in takewhile(lambda each: each.statements()[0].anchor is None, later):
        remarks.append((each.hits, each.start, each.end))
    for hits, start, end in remarks:
        if claim.place.is_loose and (site := named_site(hits)):
            claim.place.site = site
        mark = revised_mark(claim.mark, hits, parse.words.keys[start:end])
        if mark is not claim.mark and start <= sentence.end + 1:
            claim.mark, claim.hits = mark, claim.hits + hits


def _grades_of_whole(whole: Claim, fragment: Claim) -> list[Hit]:
    """In "Trochanteric fracture. The lesser trochanter is avulsed (AO 31-A2)", the class is the first's."""
    is_fragment = fragment.mark is None and fragment.place.fracture_type is FractureType.OTHER
    if not is_fragment or not whole.place.fits(Place(None, fragment.place.sides)):
        return []
    grades = fragment.having(Role.GRADE)
    return [hit for hit in grades if hit.value.partition(" ")[0] == whole.place.fracture_type]


def _heading(statement: Statement) -> list[Hit]:
    for index, hit in enumerate(statement.hits):
        if hit.role is Role.COLON:
            return [each for each in statement.hits[:index] if each.role is Role.SIDE]
        if hit is statement.anchor:
            return []
    is_title = all(hit.role in (Role.SIDE, Role.SITE, Role.AND) for hit in statement.hits)
    return one_side(statement.having(Role.SIDE)) if is_title else []


def _opposite(statement: Statement, named: list[Hit]) -> list[Hit]:
    side = _OPPOSITES.get(side_of(named))
    return [replace(hit, role=Role.SIDE, value=side) for hit in statement.having(Role.OPPOSITE) if side]


def _goes_on(statement: Statement) -> bool:
    """Such as "It is displaced" and "Garden III", which say more about the last fracture."""
    if statement.anchor and statement.anchor.role not in (Role.FINDING, Role.NORMAL):
        return False
    details = [hit for hit in statement.hits if hit.role in (Role.DISPLACED, Role.FEATURE, Role.GRADE)]
    return any(not hit.value.endswith("implied") or not statement.having(Role.SITE) for hit in details)
