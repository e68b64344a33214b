"""Afterthoughts on a fracture just named: "…, nicht sicher", "This is old", "Type: intertrochanteric"."""

from collections.abc import Sequence
from itertools import takewhile

from core.reports.context import PRECEDENCE
from core.reports.cues import TRIGGERS, Hit, Role
from core.reports.word_lists import listed_words

_OPENING = frozenset({Role.COMMA, Role.TURN})
_IN_A_VERDICT = TRIGGERS | _OPENING | {Role.VERB, Role.PREPOSITION, Role.BECAUSE}
_IN_A_NAMING = _OPENING | {Role.VERB, Role.COLON, Role.SITE, Role.SIDE, Role.DISPLACED, Role.DESCRIPTOR}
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
