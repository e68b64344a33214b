"""Afterthoughts on a fracture just named: "…, nicht sicher", "This is old", "Type: intertrochanteric"."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from core.reports.context import PRECEDENCE, Marks
from core.reports.cues import TRIGGERS, Hit, Role
from core.reports.places import Place
from core.reports.statements import Statement
from core.reports.word_lists import listed_words

_OPENING = frozenset({Role.COMMA, Role.TURN})
_IN_A_VERDICT = TRIGGERS | _OPENING | {Role.VERB, Role.PREPOSITION, Role.BECAUSE}
_DESCRIBING = frozenset({Role.SITE, Role.SIDE, Role.DISPLACED, Role.DESCRIPTOR})
_IN_A_NAMING = _OPENING | _DESCRIBING | {Role.VERB, Role.COLON, Role.PREPOSITION}
_IN_AN_ELLIPSIS = _OPENING | {Role.PREPOSITION, Role.SITE, Role.SIDE, Role.AND}
_DOUBTS = (Role.SPECULATED, Role.QUESTIONED, Role.HYPOTHETICAL)


def last_clause(hits: list[Hit], anchor: Hit) -> list[Hit]:
    """What follows the last comma or "but" after the anchor."""
    openings = (index for index, hit in enumerate(hits) if hit.role in _OPENING and hit.start >= anchor.end)
    return hits[max(openings, default=len(hits)) :]


def revised_mark(mark: Role | None, remark: list[Hit], words: Sequence[str]) -> Role | None:
    """The fracture's mark after a remark made of these words, if they can be about nothing else."""
    triggers = [hit for hit in remark if hit.role in TRIGGERS]
    if not triggers or any(hit.role not in _IN_A_VERDICT for hit in remark):
        return mark
    unread = sum(hit.start - hit.end for hit in remark) + len(words)
    if unread > sum(word in listed_words("referring") for word in words):
        return mark
    if triggers[0].value == "next":
        # "Sicher" is skipped, so a "nicht" with nothing after it was "nicht sicher".
        is_bare = triggers[0] is remark[-1]
        return Role.SPECULATED if is_bare and mark is None else mark
    role = min((hit.role for hit in triggers), key=PRECEDENCE.index)
    if role is Role.NEGATED:
        return role if mark in _DOUBTS else mark
    return role if role is Role.HISTORICAL or (role is Role.SPECULATED and mark in (None, *_DOUBTS)) else mark


def named_site(remark: list[Hit]) -> Hit | None:
    """The type that a remark gives outright, unlike "with extension to the trochanter"."""
    naming = takewhile(lambda hit: hit.role in _IN_A_NAMING, remark)
    return next((hit for hit in naming if hit.value in ("neck", "trochanteric")), None)


def affirmed_instead(hits: list[Hit], denied: Hit) -> Place | None:
    """As in "Geen fractuur van het femur, wel van de ramus", which names a fracture by its site only."""
    rest = list(dropwhile(lambda hit: hit.start < denied.end or hit.role not in _OPENING, hits))
    # "Wel vocht in het SI-gewricht" has a noun of its own.
    has_other_words = any(one.end < other.start for one, other in pairwise(rest))
    if has_other_words or any(hit.role not in _IN_AN_ELLIPSIS for hit in rest):
        return None
    site = next((hit for hit in rest if hit.role is Role.SITE and hit.value not in ("bone", "soft")), None)
    place = Place(site, [hit for hit in rest if hit.role is Role.SIDE])
    return place if place.is_specific and any(hit.value == "affirming" for hit in rest) else None


def is_left_open(hits: list[Hit], denied: Hit) -> bool:
    """As in "is not seen, but cannot be excluded"."""
    clause = last_clause(hits, denied)
    return len(clause) == 2 and clause[0].role is Role.TURN and clause[1].value == "backward unexcluded"


def is_confirmed(statement: Statement, marks: Marks) -> bool:
    """As in "The suspected fracture is confirmed" and "CT confirms the suspected fracture"."""
    first, last = statement.hits[0], statement.hits[-1]
    return last.value == "confirmed" or (first.value == "confirmed" and marks[first.start] is None)


def is_unclear_whether(statement: Statement, marks: Marks) -> bool:
    is_doubted = any(marks[hit.start] is not Role.NEGATED for hit in statement.having(Role.SPECULATED))
    return is_doubted and any(hit.value.endswith("whether") for hit in statement.hits)
