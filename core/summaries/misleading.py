"""Sentences that were read rightly, but whose lay words would tell a patient something else."""

import re
from collections.abc import Sequence

from core.stats.similarity import plain_words
from core.summaries.facts import Certainty, Fact, Sentence
from core.summaries.glossary import word_lists
from core.summaries.matching import on_the_same_side
from core.summaries.numbers import SIZE

_AWAY = "below|above|from|(?:dist|proxim|later|medi)aa?l|(?:sup|inf)erior to|onder|boven"
_CHANGE_OR_DISTANCE = re.compile(rf"\bfrom\s+{SIZE.pattern}|{SIZE.pattern}\s+(?:{_AWAY})\b", re.IGNORECASE)


def would_mislead(sentence: Sentence, facts: Sequence[Fact], whole: Sequence[Fact]) -> bool:
    """`whole` holds the facts of all the report."""
    return (
        bool(_CHANGE_OR_DISTANCE.search(sentence.text))
        or _is_told_too_widely(sentence, facts)
        or any(map(_is_garbled, facts))
        or any(_belies(fact, other) for fact in facts for other in whole)
    )


def _is_told_too_widely(sentence: Sentence, facts: Sequence[Fact]) -> bool:
    """A sound stem is no sound implant, and an implant out of its socket is no bone."""

    def asserts(*names: str) -> bool:
        return any(fact.term.is_a(*names) and fact.certainty.asserts for fact in facts)

    words = {(word,) for word in plain_words(sentence.text)}
    return (
        bool(words & word_lists("doubtful", "narrower"))
        or (bool(words & word_lists("doubtful", "implant_parts")) and not asserts("fracture"))
        or (asserts("prosthesis") and asserts("dislocation", "subluxation"))
    )


def _is_garbled(fact: Fact) -> bool:
    """Two sizes or degrees are of two things, and a partly healed break is no partial one."""
    is_partly_healed = fact.has("healed", "healing") and any(each.adverb for each in fact.adjectives)
    degrees = {each.scale for each in fact.adjectives if each.scale}
    return is_partly_healed or len(degrees) > 1 or len(fact.sizes) > 1


def _belies(fact: Fact, other: Fact) -> bool:
    """Both rami are "the pubic bone", and a bare "no break" has lost the hip that it was said of."""
    if not (other.is_abnormal and other.certainty is Certainty.PRESENT and on_the_same_side(fact, other)):
        return False
    is_at_its_site = not set(fact.sites).isdisjoint(other.sites)
    if fact.term.is_a("normal"):
        is_unsound = other.term.is_a("fracture") or not (
            fact.term.is_a("intact") or other.term.is_a("implant")
        )
        return is_at_its_site and is_unsound and not fact.has("other")
    is_unplaced = not (fact.sites or fact.side or other.is_old)
    return (
        fact.certainty is Certainty.ABSENT
        and other.term.is_a(fact.term.id)
        and not fact.qualifiers
        and set(fact.adjectives) <= set(other.adjectives)
        and (is_at_its_site or is_unplaced)
    )
