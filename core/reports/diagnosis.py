"""From everything that a report claims to the one thing that it says about a fracture."""

from dataclasses import dataclass, field

from core.reports.claims import Claim, fracture_claims
from core.reports.cues import Hit, Role
from core.reports.passages import Parse, Passage
from core.reports.places import side_of
from core.reports.sections import NARRATIVE, SectionKind
from core.reports.statements import Statement
from domain.findings import FractureType, Side

_RANKS = {
    FractureType.NECK: 0,
    FractureType.TROCHANTERIC: 0,
    FractureType.OTHER: 1,
    FractureType.UNSPECIFIED: 2,
}
_SKELETON = frozenset({"hip", "neck", "bone"})


@dataclass(slots=True)
class Diagnosis:
    fracture: FractureType
    evidence: list[Hit] = field(default_factory=list)
    uncertain: bool = False
    claims: list[Claim] = field(default_factory=list)  # all about this fracture, the deciding one first


def diagnose(parse: Parse) -> Diagnosis:
    passages = [passage for passage in parse.passages if passage.section.kind in NARRATIVE]
    claims = [
        claim
        for passage in passages
        if any(hit.role in (Role.FRACTURE, Role.SIGN, Role.GRADE) for hit in passage.hits)
        for claim in fracture_claims(passage, parse.marks)
    ]
    for claim in claims:
        if not claim.place.is_specific:
            claim.place.site = next(
                (
                    Hit(Role.SITE, hit.value.split()[0], None, hit.start, hit.end)
                    for hit in claim.having(Role.GRADE)
                ),
                claim.place.site,
            )
    denials = [claim for claim in claims if claim.mark is Role.NEGATED and not claim.having(Role.FURTHER)]
    old = [claim for claim in claims if claim.mark is Role.HISTORICAL and claim.anchor.role is Role.FRACTURE]
    clearing = [claim.anchor for claim in denials + old] or _normal_bones(passages, parse)
    is_limited = any(hit.role is Role.LIMITED for passage in passages for hit in passage.hits)

    positive = _positive(claims, denials, old)
    last_word = {
        (claim.place.fracture_type, side_of(claim.place.sides), claim.passage.start): claim
        for claim in denials
        if _concludes(claim) and not claim.having(Role.DISPLACED)
    }
    standing = [
        claim
        for claim in positive
        if not any(_overrules(denial, claim) for denial in list(last_word.values())[-12:])
    ]
    if not standing:
        if not clearing or (is_limited and not denials):
            return Diagnosis(FractureType.UNKNOWN)
        is_contradicted = any(claim.mark is None and claim.anchor.role is Role.FRACTURE for claim in positive)
        return Diagnosis(FractureType.NONE, clearing, uncertain=is_contradicted)

    if all(_is_caveat(claim, standing) for claim in standing) and (clearing or is_limited):
        # "No fracture seen; an occult one cannot be excluded" holds for every negative film.
        is_routine = (
            clearing
            and not is_limited
            and all(claim.having(Role.OCCULT) or claim.having(Role.DISPLACED) for claim in standing)
        )
        fracture = FractureType.NONE if is_routine else FractureType.UNKNOWN
        return Diagnosis(fracture, clearing + [claim.anchor for claim in standing], uncertain=True)
    return _principal(standing)


def _concludes(claim: Claim) -> bool:
    return claim.passage.section.kind is SectionKind.CONCLUSION


def _positive(claims: list[Claim], denials: list[Claim], old: list[Claim]) -> list[Claim]:
    has_sign = any(claim.anchor.role is Role.SIGN and claim.mark is None for claim in claims)
    stated = [
        claim
        for claim in claims
        if claim.mark in (None, Role.SPECULATED)
        # With no headers, a question is the referrer's unless the report describes a sign.
        or (claim.mark is Role.QUESTIONED and (has_sign or (claim.passage.section.header and not denials)))
    ]
    named = [claim for claim in stated if claim.anchor.role is not Role.SIGN]
    if old:  # "Healed fracture. The fracture line is still visible."
        named = [
            claim
            for claim in named
            if claim.place.is_specific or claim.place.sides or claim.having(Role.ACUTE)
        ]
    if named or denials or old:
        return named
    return [claim for claim in stated if claim.anchor.value == "break"]


def _overrules(denial: Claim, claim: Claim) -> bool:
    if denial.passage.start <= claim.passage.start:
        return False
    if side_of(denial.place.sides) not in (Side.UNKNOWN, Side.BOTH, side_of(claim.place.sides)):
        return False
    if denial.place.is_specific:
        return denial.place.fracture_type is claim.place.fracture_type is not FractureType.OTHER
    return denial.place.site is None or claim.place.fracture_type is not FractureType.OTHER


def _is_caveat(claim: Claim, standing: list[Claim]) -> bool:
    is_unexcluded = any(
        hit.concept is None and hit.role is Role.SPECULATED and hit.value != "either" for hit in claim.hits
    )
    is_placed = claim.place.is_specific and (bool(claim.place.sides) or not claim.having(Role.OCCULT))
    return claim.mark is not None and is_unexcluded and not is_placed


def _principal(standing: list[Claim]) -> Diagnosis:
    """A fracture of the hip itself comes first; then the last conclusion, and then what is certain."""
    ranked = sorted(
        standing, key=lambda claim: (-claim.passage.start if _concludes(claim) else 1, claim.mark is not None)
    )
    first = min(ranked, key=lambda claim: _RANKS[claim.place.fracture_type])
    fracture, side = first.place.fracture_type, side_of(first.place.sides)
    same = [
        claim
        for claim in ranked
        if claim.place.fracture_type is fracture
        or (
            not claim.place.is_specific
            and (side is Side.UNKNOWN or side_of(claim.place.sides) in (side, Side.UNKNOWN))
        )
    ]
    # "Possible neck fracture. The fracture is undisplaced." stays in doubt.
    deciding = same[0] if same[0].passage is not first.passage else first
    uncertain = deciding.mark is not None or deciding.anchor.role is Role.SIGN
    same.sort(key=lambda claim: claim is not first)
    evidence = [hit for claim in same for hit in (claim.anchor, claim.place.site) if hit]
    evidence += [hit for hit in deciding.hits if uncertain and hit.role in (Role.SPECULATED, Role.QUESTIONED)]
    return Diagnosis(fracture, evidence, uncertain, same)


def _normal_bones(passages: list[Passage], parse: Parse) -> list[Hit]:
    statements = (each for passage in passages for sentence in passage.sentences for each in sentence)
    return [each.anchor for each in statements if each.anchor and _clears(each, each.anchor, parse)]


def _clears(statement: Statement, anchor: Hit, parse: Parse) -> bool:
    """ "Normal hips" and "no bony injury" deny a fracture; "normal soft tissues" does not."""
    expected = {Role.NORMAL: None, Role.ABNORMALITY: Role.NEGATED}
    if anchor.role not in expected or parse.marks[anchor.start] is not expected[anchor.role]:
        return False
    sites = {hit.value for hit in statement.having(Role.SITE)}
    if statement.having(Role.FURTHER) and anchor.role is Role.ABNORMALITY and not sites & {"bone"}:
        return False
    if "soft" in sites and "bone" not in sites:
        return False
    return bool(sites & _SKELETON) or (not sites and anchor.value == "whole")
