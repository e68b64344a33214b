"""Which claims put a fracture on this film, as against asking about one or speaking of fractures at large."""

from core.reports.claims import Claim
from core.reports.cues import Role
from domain.findings import FractureType


def stated_fractures(
    claims: list[Claim], signs: list[Claim], denials: list[Claim], old: list[Claim]
) -> list[Claim]:
    is_open = not denials and any(sign.place.is_specific for sign in signs)
    named = [
        claim
        for claim in claims
        if claim.anchor.role is not Role.SIGN
        and (
            claim.mark in (None, Role.SPECULATED)
            or (claim.mark is Role.QUESTIONED and not denials and (signs or _asks_about_the_film(claim)))
            or (claim.mark is Role.HYPOTHETICAL and is_open)  # "Step in the neck. CT to exclude a fracture."
        )
    ]
    if denials:  # "Fall, suspected hip fracture. No fracture seen."
        named = [
            claim for claim in named if not claim.is_referral or denials[-1].anchor.start < claim.anchor.start
        ]
    if general := [
        each for each in denials if not each.place.is_specific and not each.having(Role.DISPLACED)
    ]:
        named = [
            each for each in named if each.anchor.start < general[0].anchor.start or not _is_at_large(each)
        ]
    if any(claim.mark is None for claim in named):
        # What cannot be excluded does not outrank a fracture elsewhere that is certain.
        certain = {claim.place.fracture_type for claim in named if not claim.mark} | {
            FractureType.UNSPECIFIED
        }
        named = [claim for claim in named if not is_unexcluded(claim) or claim.place.fracture_type in certain]
    if old:  # "Healed fracture. The fracture line is still visible."
        named = [
            claim
            for claim in named
            if claim.place.is_specific or claim.place.sides or claim.having(Role.ACUTE)
        ]
    return named if named or denials or old else [sign for sign in signs if sign.anchor.value == "break"]


def is_unexcluded(claim: Claim) -> bool:
    return claim.mark is not None and any(hit.value.endswith("unexcluded") for hit in claim.hits)


def _asks_about_the_film(claim: Claim) -> bool:
    """With no headers, a question is the referrer's unless it describes the fracture."""
    return bool(claim.passage.section.header or claim.having(Role.DISPLACED) or claim.having(Role.DESCRIPTOR))


def _is_at_large(claim: Claim) -> bool:
    """As in "No fracture. MRI shows occult fractures better"."""
    is_occult = any(hit.value == "occult" for hit in claim.having(Role.OCCULT))
    is_bare = claim.place.site is None and not claim.having(Role.ACUTE) and not claim.having(Role.DISPLACED)
    return claim.mark is None and not claim.place.sides and (is_occult or is_bare)
