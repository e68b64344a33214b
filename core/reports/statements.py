"""Dividing a sentence into statements: each one finding, with the words that describe it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.reports.cues import ANCHORS, TRIGGERS, Hit, Role

_OF_FRACTURES = frozenset({Role.SITE, Role.DISPLACED, Role.DESCRIPTOR, Role.ACUTE, Role.OCCULT})
_BREAKS = (
    frozenset({Role.TURN}),
    frozenset({Role.COMMA}),
    frozenset({Role.WITH, Role.BECAUSE, Role.INDICATES}),
    frozenset({Role.AND, Role.OR}),
)


@dataclass(slots=True, eq=False)
class Statement:
    hits: list[Hit]
    anchor: Hit | None

    def having(self, role: Role) -> list[Hit]:
        return [hit for hit in self.hits if hit.role is role]


def sentences(hits: Iterable[Hit], start: int, end: int) -> Iterator[tuple[list[Hit], int, int]]:
    """The hits of each sentence that has any, with its first word and the one after its last."""
    sentence: list[Hit] = []
    for hit in hits:
        if hit.role is not Role.STOP:
            sentence.append(hit)
        if hit.role is Role.STOP or (hit.role is Role.QUESTIONED and hit.value == "backward"):
            if sentence:
                yield sentence, start, hit.start
            sentence, start = [], hit.end
    if sentence:
        yield sentence, start, end


def statements(sentence: list[Hit]) -> list[Statement]:
    anchors = [index for index, hit in enumerate(sentence) if hit.role in ANCHORS]
    # "Avulsion fracture" and "Gammanagel-Osteosynthese" are one thing each.
    anchors = [
        index
        for index, following in pairwise([*anchors, -1])
        if following != index + 1
        or sentence[index].role is not sentence[following].role
        or sentence[index].end != sentence[following].start
    ]
    if len(anchors) < 2:
        return [Statement(sentence, sentence[anchors[0]] if anchors else None)]
    cuts = [0]
    for first, second in pairwise(anchors):
        cuts.append(_cut(sentence, cuts[-1], first, second))
        sentence[cuts[-1]].opens_statement = True
    bounds = pairwise([*cuts, len(sentence)])
    return [Statement(sentence[a:b], sentence[index]) for (a, b), index in zip(bounds, anchors, strict=True)]


def _cut(hits: list[Hit], start: int, first: int, second: int) -> int:
    """Where the words about one anchor end and those about the next begin."""
    gap = range(first + 1, second)
    for roles in _BREAKS:
        breaks = [index for index in gap if hits[index].role in roles]
        if not breaks:
            continue
        cut = breaks.pop()
        # "..., displaced, comminuted fracture" and "... and left superior and inferior rami fractures"
        while breaks and hits[second].role is Role.FRACTURE and hits[first].role is not Role.FRACTURE:
            if not any(hit.role in _OF_FRACTURES for hit in hits[breaks[-1] : cut]):
                break
            cut = breaks.pop()
        # "with displacement no dislocation": what a trigger opens is a statement of its own.
        trigger = _leading_trigger(hits, cut + 1, second)
        if trigger is not None and any(hit.role in (Role.FEATURE, Role.SITE) for hit in hits[cut:trigger]):
            return (
                cut
                if hits[cut].role in (Role.COMMA, Role.TURN) and hits[cut + 1].role is not Role.FEATURE
                else trigger
            )
        return cut
    trigger = _leading_trigger(hits, first + 1, second)
    return _unmarked_cut(hits, start, first, second if trigger is None else trigger, second)


def _leading_trigger(hits: list[Hit], start: int, anchor: int) -> int | None:
    found = None
    for index in range(start, anchor):
        if hits[index].role is Role.FEATURE:
            found = None
        elif found is None and hits[index].role in TRIGGERS and hits[index].value != "backward":
            found = index
    return found


def _unmarked_cut(hits: list[Hit], start: int, first: int, limit: int, second: int) -> int:
    """Without punctuation, the first anchor keeps what a preposition ties to it and what it still lacks."""
    has = {hit.role for hit in hits[start:first]}
    has_site = any(hit.role is Role.SITE and hit.value != "hip" for hit in hits[start:first])
    takes_all = hits[first].role is Role.FRACTURE and hits[second].role is not Role.FRACTURE
    side_follows = any(hit.role is Role.SIDE for hit in hits[second + 1 : second + 3])
    is_tied = False
    for index in range(first + 1, limit):
        hit = hits[index]
        if hit.role is Role.PREPOSITION:
            is_tied = True
        elif hit.role is Role.SIDE:
            stands_after = hit.value.endswith("after") or takes_all or side_follows or limit < second
            if not is_tied and (Role.SIDE in has or not stands_after):
                return index
            is_tied = is_tied and not hit.value.endswith("after") and hits[index + 1].role is Role.SITE
            if hits[index + 1].value == "hip" and hits[index + 1].start == hit.end:
                is_tied = True
        elif hit.role is Role.SITE:
            if not is_tied and (has_site or not (takes_all or limit < second)):
                return index
            is_tied, has_site = False, has_site or hit.value != "hip"
        elif (
            hit.role in _OF_FRACTURES and not is_tied and not (takes_all and hit.role is not Role.DESCRIPTOR)
        ):
            if limit == second:
                return index
        has.add(hit.role)
    return limit
