"""From everything that a report claims to the one thing that it says about a fracture."""

from dataclasses import dataclass, field

from core.reports.claims import CLAIMING, Claim, fracture_claims
from core.reports.cues import Hit, Role
from core.reports.normal_bones import normal_bones
from core.reports.passages import Parse
from core.reports.places import Place, side_of
from core.reports.sections import SectionKind
from core.reports.stated import is_unexcluded, stated_fractures
from domain.findings import FractureType, Side

_RANKS = {
    FractureType.NECK: 0,
    FractureType.TROCHANTERIC: 0,
    FractureType.OTHER: 1,
    FractureType.UNSPECIFIED: 2,
}


@dataclass(slots=True)
class Diagnosis:
    fracture: FractureType
    evidence: list[Hit] = field(default_factory=list)
    uncertain: bool = False
    claims: list[Claim] = field(default_factory=list)  # all about this fracture, the deciding one first


def diagnose(parse: Parse) -> Diagnosis:
    claiming = [passage for passage in parse.narrative if not CLAIMING.isdisjoint(passage.roles)]
    claims = [claim for passage in claiming for claim in fracture_claims(passage, parse)]
    is_limited = any(Role.LIMITED in passage.roles for passage in parse.narrative)
    if not claims:
        normal = [] if is_limited else normal_bones(parse)
        return Diagnosis(FractureType.NONE if normal else FractureType.UNKNOWN, normal)
    denials = [claim for claim in claims if _denies(claim)]
    old = [claim for claim in claims if claim.mark is Role.HISTORICAL and claim.anchor.role is Role.FRACTURE]
    clearing = [claim.anchor for claim in denials + ([] if is_limited else old)]
    clearing = clearing or ([] if is_limited else normal_bones(parse))

    signs = [
        claim for claim in claims if claim.anchor.role is Role.SIGN and claim.mark in (None, Role.SPECULATED)
    ]
    stated = stated_fractures(claims, signs, denials, old)
    standing = _not_overruled(stated, denials + old)
    if not standing:
        is_contradicted = any(claim.mark is None and claim.anchor.role is Role.FRACTURE for claim in stated)
        fracture = FractureType.NONE if clearing else FractureType.UNKNOWN
        return Diagnosis(fracture, clearing, uncertain=is_contradicted and not old)
    if (clearing or is_limited) and not signs and all(map(_is_caveat, standing)):
        # "No fracture seen; an occult one cannot be excluded" holds for every negative film.
        is_routine = all(claim.having(Role.OCCULT) or claim.having(Role.DISPLACED) for claim in standing)
        fracture = FractureType.NONE if clearing and is_routine and not is_limited else FractureType.UNKNOWN
        return Diagnosis(fracture, clearing + [claim.anchor for claim in standing], uncertain=True)
    return _principal(standing, signs)


def _denies(claim: Claim) -> bool:
    """Neither "no other fracture" nor "no lucency" says that there is none."""
    is_fracture = claim.anchor.role is Role.FRACTURE or claim.anchor.value == "break"
    is_further = any(hit.start < claim.anchor.start or hit.value for hit in claim.having(Role.FURTHER))
    return claim.mark is Role.NEGATED and is_fracture and not is_further


def _concludes(claim: Claim) -> bool:
    return claim.passage.section.kind is SectionKind.CONCLUSION


def _not_overruled(stated: list[Claim], dismissals: list[Claim]) -> list[Claim]:
    """The conclusion has the last word on what came before it. "No displaced fracture" is no such word."""
    last_words = {
        (each.place.site and each.place.site.value, side_of(each.place.sides), each.mark): each
        for each in dismissals
        if _concludes(each) and not each.having(Role.DISPLACED)
    }
    return [claim for claim in stated if not any(_overrules(each, claim) for each in last_words.values())]


def _overrules(dismissal: Claim, claim: Claim) -> bool:
    if dismissal.passage.start <= claim.passage.start or not dismissal.place.fits(claim.place):
        return False
    if dismissal.mark is Role.HISTORICAL:
        return dismissal.place.fracture_type is claim.place.fracture_type and not claim.having(Role.ACUTE)
    # "No hip fracture" leaves a pubic ramus broken.
    return dismissal.place.site is None or claim.place.fracture_type is not FractureType.OTHER


def _is_caveat(claim: Claim) -> bool:
    return is_unexcluded(claim) and (not claim.place.is_specific or bool(claim.having(Role.OCCULT)))


def _principal(standing: list[Claim], signs: list[Claim]) -> Diagnosis:
    """A fracture of the hip itself comes first; then the last conclusion, and then what is certain."""
    ranked = sorted(
        standing, key=lambda claim: (-claim.passage.start if _concludes(claim) else 1, bool(claim.mark))
    )
    first = min(ranked, key=lambda claim: _RANKS[claim.place.fracture_type])
    if first.place.is_loose:  # "Left #NOF" in the conclusion, of what the findings call intertrochanteric
        closer = (each for each in ranked if not each.place.is_loose and not _RANKS[each.place.fracture_type])
        sided = Place(None, first.place.sides)
        first = next((each for each in closer if each.mark is first.mark and each.place.fits(sided)), first)
    place, side = first.place, side_of(first.place.sides)
    same = [
        claim
        for claim in ranked
        if claim.place.fracture_type is place.fracture_type
        or (not claim.place.is_specific and (side is Side.UNKNOWN or claim.place.fits(place)))
    ]
    # A conclusion settles the doubt, but "Possible neck fracture. The fracture is undisplaced" does not.
    deciding = same[0] if same[0].passage is not first.passage else first
    uncertain = deciding.mark is not None or deciding.anchor.role is Role.SIGN
    same.sort(key=lambda claim: claim is not first)
    if not place.is_specific:
        place.site = next(
            (each.place.site for each in signs if each.place.is_specific and each.place.fits(place)),
            place.site,
        )
    evidence = [hit for claim in same for hit in (claim.anchor, claim.place.site) if hit]
    evidence += [hit for hit in deciding.hits if uncertain and hit.role in (Role.SPECULATED, Role.QUESTIONED)]
    return Diagnosis(place.fracture_type, evidence, uncertain, same)
