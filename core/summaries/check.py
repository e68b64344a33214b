"""Comparing a summary with its report, fact by fact, whatever words either uses."""

import re
from collections.abc import Iterator, Sequence

from core.summaries.facts import Fact, Link, Sentence
from core.summaries.faults import Change, Fault
from core.summaries.founding import judge
from core.summaries.glossary import Kind
from core.summaries.leeway import in_own_words, read_in_the_light_of
from core.summaries.matching import (
    Account,
    is_about_the_same,
    may_stand_for,
    on_the_same_side,
    sizes_of,
)
from core.summaries.omissions import lost
from core.summaries.paraphrases import is_everyday, may_be_told_as
from core.summaries.sentences import read_sentences
from core.summaries.source import Source, require_short
from domain.findings import Side

_DISEASE = re.compile(
    r"(?!diagnos)\w{3,}(?:itis|omas?|osis|pathy|pathie|emia|emie|[eo]c?tomy|ectomie|plasia)"
)
_MOST_COUNTED = 12


def check(source: Source, summary: str) -> list[Fault]:
    require_short(summary, "The summary")
    return compare(source.told, summary, source.sentences)


def unchecked(source: Source, summary: str) -> list[str]:
    """The report's sentences that hold more than the check can read, unless the summary quotes them."""
    return [each.text for each in source.told if not each.is_understood and not each.is_quoted_in(summary)]


def compare(told: Sequence[Sentence], text: str, whole: Sequence[Sentence]) -> list[Fault]:
    """`told` is what the summary is to tell of the `whole` report."""
    summary = read_sentences(text)
    report, said = Account(told, whole), Account(summary, summary)
    read_in_the_light_of(report, summary)
    faults, founded, loosely = [], list[Fact](), list[Fact]()
    for sentence in summary:
        own_words = in_own_words(sentence, report)
        changes = list(_unfounded(sentence, own_words, founded, report))
        named = {change for change, _ in changes} & {Change.SIDE, Change.NUMBER}
        named |= {Change.CAUSE} if own_words else set()  # "collapsed because air has leaked" only explains
        changes += [(change, about) for change, about in _strange(sentence, report) if change not in named]
        faults += [Fault(change, about, sentence.text) for change, about in changes]
        loosely += own_words
    faults += [
        Fault(change, _name(fact), sentence.text)
        for sentence in told
        for fact in sentence.facts
        if (change := lost(fact, report, said, loosely))
    ]
    return list(dict.fromkeys(faults))


def _name(fact: Fact) -> str:
    return fact.term.id.replace("_", " ")


def _unfounded(
    sentence: Sentence, own_words: Sequence[Fact], founded: list[Fact], report: Account
) -> Iterator[tuple[Change, str]]:
    """Adds the facts that the report bears out to `founded`."""
    earlier = None
    for fact in sentence.facts:
        change = judge(fact, report)
        is_chatter = change is Change.ADDED and not sentence.is_understood and is_everyday(fact.term)
        beside = [*own_words, *(each for each in sentence.facts if each in founded)]
        if change and not is_chatter and not _only_explains(fact, change, beside, founded):
            yield change, _name(fact)
        elif fact.link is Link.CAUSE and not _cause_is_given(earlier, fact, report):
            yield Change.CAUSE, _name(fact)
        elif not change:
            founded.append(fact)
        earlier = fact
    for fact in own_words:
        change = judge(fact, report)
        if change in (Change.SIDE, Change.NEGATION) or (
            change is Change.CERTAINTY and not _only_explains(fact, change, [], founded)
        ):
            yield change, _name(fact)


def _only_explains(fact: Fact, change: Change, beside: Sequence[Fact], founded: Sequence[Fact]) -> bool:
    """A second mention need not repeat the doubt or the age, and a looser word may explain a term."""
    if change is Change.CERTAINTY or (change is Change.DETAIL and not fact.adjectives):
        same = (each for each in founded if each.certainty.asserts and on_the_same_side(fact, each))
        return any(
            is_about_the_same(fact, each) and (change is Change.CERTAINTY or not fact.sites) for each in same
        )
    if change not in (Change.ADDED, Change.NEGATION, Change.CAUSE) or fact.link is Link.CAUSE:
        return False
    explained = [each for each in beside if each.is_abnormal]
    is_a_comparison = fact.term.is_a("normal") and bool(explained)  # "more air than normal"
    return is_a_comparison or any(may_be_told_as(each.term, fact.term) for each in explained)


def _cause_is_given(earlier: Fact | None, fact: Fact, report: Account) -> bool:
    if fact.term.is_a("pain"):  # the reason for the X-ray
        return True
    if earlier and (may_stand_for(fact.term, earlier.term) or fact.term.is_a(*earlier.term.sign_of)):
        return True
    explaining = (sentence for sentence in report.told if sentence.gives_a_cause)
    return any(other.term.is_akin(fact.term) for sentence in explaining for other in sentence.facts)


def _strange(sentence: Sentence, report: Account) -> Iterator[tuple[Change, str]]:
    """Sides, numbers, causes and names of diseases that are nowhere in the report."""
    if sentence.sides != {Side.LEFT, Side.RIGHT} or any(fact.is_abnormal for fact in sentence.facts):
        yield from ((Change.SIDE, side.value) for side in sorted(sentence.sides - report.sides))
    # "Two breaks" may sum up a report that counts nothing.
    counts = any(
        n <= _MOST_COUNTED
        for each in report.told
        for n in each.counts | (each.numbers - sizes_of(each.facts))
    )
    for number in sorted((sentence.numbers | (sentence.counts if counts else set())) - report.numbers):
        yield Change.NUMBER, f"{number:g}"
    is_unread = sentence.gives_a_cause and all(f.link not in (Link.CAUSE, Link.FITS) for f in sentence.facts)
    if (
        is_unread
        and all(f.term.kind is not Kind.STEP for f in sentence.facts)
        and not any(each.gives_a_cause for each in report.told)
    ):
        yield Change.CAUSE, "cause"
    for word in sentence.unknown:
        if _DISEASE.fullmatch(word) and word not in report.unknown:
            yield Change.ADDED, word
