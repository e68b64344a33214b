"""Dividing a sentence into statements: each one finding, with the words that describe it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.reports.cues import ANCHORS, TRIGGERS, Hit, Role

LONGEST_SENTENCE = 200  # hits; a longer one is read in parts, which keeps all later work linear
_STOP = Role.STOP  # looking up an enum's member is slow
_ENDING = frozenset({_STOP, Role.QUESTIONED})  # a question mark ends a sentence, and is a trigger in it
_OF_FRACTURES = frozenset({Role.SITE, Role.DISPLACED, Role.DESCRIPTOR, Role.ACUTE, Role.OCCULT})
_BREAKS = (
    frozenset({Role.TURN}),
    frozenset({Role.COMMA}),
    frozenset({Role.WITH, Role.BECAUSE, Role.INDICATES, Role.NEAR}),
    frozenset({Role.AND, Role.OR}),
)
_JOINING = frozenset[Role]().union(*_BREAKS)


@dataclass(slots=True, eq=False)
class Statement:
    hits: list[Hit]
    anchor: Hit | None

    def having(self, role: Role) -> list[Hit]:
        return [hit for hit in self.hits if hit.role is role]


@dataclass(slots=True)
class Sentence:
    """From word `start` up to word `end`."""

    hits: list[Hit]
    start: int
    end: int
    _statements: list[Statement] | None = None

    def statements(self) -> list[Statement]:
        """Made at first use, which also tells each hit whether it opens one."""
        if self._statements is None:
            self._statements = _divided(self.hits)
        return self._statements


def sentences(hits: list[Hit], start: int, end: int) -> list[Sentence]:
    """Those with any hit, from word `start` up to word `end`."""
    found, first = [], 0
    for index, hit in enumerate(hits):
        if hit.role in _ENDING and (hit.role is _STOP or hit.value == "backward"):
            sentence = hits[first : index if hit.role is _STOP else index + 1]
            if sentence:
                found.append(Sentence(sentence, start, hit.start))
            first, start = index + 1, hit.end
    if first < len(hits):
        found.append(Sentence(hits[first:], start, end))
    return found if len(hits) <= LONGEST_SENTENCE else [part for each in found for part in _in_parts(each)]


def _in_parts(sentence: Sentence) -> Iterator[Sentence]:
    firsts = range(0, len(sentence.hits), LONGEST_SENTENCE)
    bounds = [sentence.start, *(sentence.hits[first].start for first in firsts[1:]), sentence.end]
    for first, (start, end) in zip(firsts, pairwise(bounds), strict=True):
        yield Sentence(sentence.hits[first : first + LONGEST_SENTENCE], start, end)


def _divided(sentence: list[Hit]) -> list[Statement]:
    anchors = [index for index, hit in enumerate(sentence) if hit.role in ANCHORS]
    if len(anchors) < 2:
        return [Statement(sentence, sentence[anchors[0]] if anchors else None)]
    # "Avulsion fracture" and "Gammanagel-Osteosynthese" are one thing each.
    anchors = [
        index
        for index, following in pairwise([*anchors, -1])
        if following != index + 1
        or sentence[index].role is not sentence[following].role
        or sentence[index].end != sentence[following].start
    ]
    cuts = [0]
    for first, second in pairwise(anchors):
        cuts.append(_cut(sentence, cuts[-1], first, second))
        sentence[cuts[-1]].opens_statement = True
    bounds = pairwise([*cuts, len(sentence)])
    return [Statement(sentence[a:b], sentence[index]) for (a, b), index in zip(bounds, anchors, strict=True)]


def _cut(hits: list[Hit], start: int, first: int, second: int) -> int:
    """Where the words about one anchor end and those about the next begin."""
    if second == first + 2 and hits[first + 1].role in _JOINING:
        return first + 1  # an item in a list, the quick way
    leads_to_fracture = hits[second].role is Role.FRACTURE and hits[first].role is not Role.FRACTURE
    for roles in _BREAKS:
        breaks = [index for index in range(first + 1, second) if hits[index].role in roles]
        if not breaks:
            continue
        cut = breaks.pop()
        if cut - 2 > first and _follows_fronted_side(hits, start, cut):
            return cut - 2
        # "..., displaced, comminuted fracture" and "... and left superior and inferior rami fractures"
        while breaks and leads_to_fracture and not _OF_FRACTURES.isdisjoint(_roles(hits[breaks[-1] : cut])):
            cut = breaks.pop()
        # Unpunctuated: "fracture with displacement no dislocation"
        trigger = _leading_trigger(hits, cut + 1, second)
        between = _roles(hits[cut:trigger]) if trigger else set()
        is_still_the_first = Role.FEATURE in between or (
            Role.SITE in between
            and hits[cut].role is Role.AND
            and Role.VERB not in between
            and hits[cut + 1].role is not Role.SIDE
        )
        return trigger if trigger and is_still_the_first else cut
    trigger = _leading_trigger(hits, first + 1, second)
    if trigger is None and leads_to_fracture and hits[first].role not in (Role.ARTHROSIS, Role.NORMAL):
        # "ORIF of the left trochanteric fracture"
        ties = [index for index in range(first + 1, second) if hits[index].role is Role.PREPOSITION]
        if ties and [hit.role for hit in hits[ties[-1] : second]].count(Role.SIDE) < 2:
            return ties[-1]
    return _unmarked_cut(hits, start, first, trigger or second, second)


def _follows_fronted_side(hits: list[Hit], start: int, turn: int) -> bool:
    """In "links geen fractuur, rechts wel een fractuur", the side before the turn is the second's."""
    if (hits[turn - 2].role, hits[turn - 1].role, hits[turn].role) != (Role.COMMA, Role.SIDE, Role.TURN):
        return False
    return not _roles(hits[start : turn - 2]).isdisjoint({Role.SIDE, Role.NEGATED, Role.NORMAL})


def _roles(hits: list[Hit]) -> set[Role]:
    return {hit.role for hit in hits}


def _leading_trigger(hits: list[Hit], start: int, anchor: int) -> int | None:
    found = None
    for index in range(start, anchor):
        if hits[index].role is Role.FEATURE:
            found = None
        elif found is None and hits[index].role in TRIGGERS and not hits[index].value.startswith("backward"):
            found = index
    return found


def _unmarked_cut(hits: list[Hit], start: int, first: int, limit: int, second: int) -> int:
    """Without punctuation, the first anchor keeps what a preposition ties to it and what it still lacks."""
    has_side = Role.SIDE in _roles(hits[start:first])
    has_site = any(hit.role is Role.SITE and hit.value != "hip" for hit in hits[start:first])
    takes_more = limit < second or (
        hits[first].role is Role.FRACTURE and hits[second].role is not Role.FRACTURE
    )
    beyond = _roles(hits[second + 1 : second + 4])
    side_follows = Role.SIDE in beyond and ANCHORS.isdisjoint(beyond)
    is_tied = False
    for index in range(first + 1, limit):
        hit, following = hits[index], hits[index + 1]
        if hit.role is Role.PREPOSITION:
            is_tied = True
        elif hit.role is Role.SIDE:
            stands_after = hit.value.endswith("after")
            if not is_tied and (has_side or not (stands_after or takes_more or side_follows)):
                return index
            has_side, is_tied = (
                True,
                not stands_after and following.role is Role.SITE and (is_tied or following.value == "hip"),
            )
        elif hit.role is Role.SITE:
            if not is_tied and (has_site or not takes_more):
                return index
            has_site, is_tied = has_site or hit.value != "hip", False
        elif hit.role in _OF_FRACTURES:
            describes_second = hit.role is Role.DESCRIPTOR and index + 1 == limit == second
            if describes_second or not (is_tied or takes_more):
                return index
    return limit
