"""Findings that a summary tells in words of its own: "some of the bone has died"."""

import re
from collections.abc import Iterator
from functools import cache

from core.summaries.facts import Certainty, Fact, Sentence
from core.summaries.glossary import Term, data, terms
from core.summaries.places import joint_side

_DENIAL = re.compile(r"\b(?:no|without|nothing|geen|zonder|niets)\b(?! longer)(?!.*\b(?:but|maar|wel)\b)")
_NOT = re.compile(r"(?:\b(?:not|niet)\b|n['\u2019]t)[^,]*$")
_DOUBT = re.compile(
    r"""(?:\b|(?=n't))(?:may|might|could|maybe|perhaps|possib\w+|probabl[ey]|likely|suspect\w*|suspicio\w+
    |chance|whether|thinks?|uncertain|unclear|unsure|can\ (?:mean|be)|seems?|suggests?
    |(?:not|n't|cannot|hard\ to|difficult\ to)\ (?:\w+\ ){0,2}(?:sure|certain|tell|say|know|clear|ruled?)
    |mogelijk\w*|misschien|waarschijnlijk\w*|vermoed\w*|wellicht|kan|kunnen|zou|lijkt|onzeker|onduidelijk
    |niet\ (?:\w+\ ){0,2}(?:zeker\w*|duidelijk|uitsluiten|sluiten)|denk\w+)\b""",
    re.VERBOSE,
)


def voices_doubt(sentence: Sentence) -> bool:
    return bool(_DOUBT.search(_plain(sentence)))


def paraphrased(sentence: Sentence) -> Iterator[Fact]:
    """Too loose to show that a finding was added, but enough to show that it was told."""
    text = _plain(sentence)
    for term, patterns, with_not in _gists():
        matches = [match for pattern in patterns if (match := pattern.search(text))]
        if len(matches) == len(patterns) and not any(fact.term is term for fact in sentence.facts):
            before = text[: max(match.start() for match in matches)]
            if not _DENIAL.search(before) and (with_not or not _NOT.search(before)):
                certainty = Certainty.POSSIBLE if voices_doubt(sentence) else Certainty.PRESENT
                yield Fact(term, certainty, joint_side(sentence.sides))


def may_be_told_as(term: Term, looser: Term) -> bool:
    entries = data("paraphrases")["terms"]
    return any(looser.id in entries.get(name, {}).get("told_as", ()) for name in term.lineage)


def is_everyday(term: Term) -> bool:
    """Its words also describe plain anatomy: "the narrow part of the bone"."""
    return term.is_a(*data("paraphrases")["everyday"])


def _plain(sentence: Sentence) -> str:
    return sentence.text.casefold().replace("\u2019", "'")


@cache
def _gists() -> list[tuple[Term, list[re.Pattern[str]], bool]]:
    return [
        (
            terms()[name],
            [re.compile(rf"(?:\b|(?=n't))(?:{each})") for each in entry["gist"]],
            "with_not" in entry,
        )
        for name, entry in data("paraphrases")["terms"].items()
        if "gist" in entry
    ]
