"""Comparing a summary with its report, fact by fact, whatever words either uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from core.summaries.facts import Certainty, Fact, Link, Sentence
from core.summaries.glossary import Kind, Term
from core.summaries.numbers import numbers_in
from core.summaries.sentences import read_sentences
from core.summaries.source import Source, require_short
from domain.findings import Side

_DISEASE = re.compile(
    r"\w{3,}(?:itis|omas?|osis|pathy|pathie|a?emia|emie|[eo]c?tomy|ectomie|plasia|syndrome?)"
)
_ROUTINE = ("fracture", "injury", "abnormality", "dislocation")  # what any normal film denies
_MOST_COUNTED = 12


class Change(StrEnum):
    MISSING = auto()
    ADDED = auto()
    CAUSE = auto()  # or an outlook, or advice
    SIDE = auto()
    NUMBER = auto()
    NEGATION = auto()
    CERTAINTY = auto()
    DETAIL = auto()  # the site, the grade, the severity or the age


_SAYINGS = {
    Change.MISSING: "Leaves out",
    Change.ADDED: "Adds",
    Change.CAUSE: "Adds a cause, outlook or advice",
    Change.SIDE: "Changes or drops the side",
    Change.NUMBER: "Changes or drops a number",
    Change.NEGATION: "Says the opposite",
    Change.CERTAINTY: "Changes the certainty",
    Change.DETAIL: "Changes the site, grade, severity or age",
}


@dataclass(frozen=True)
class Fault:
    change: Change
    about: str
    sentence: str  # the summary's, or for what is missing the report's

    def __str__(self) -> str:
        return f"{_SAYINGS[self.change]} ({self.about}): “{self.sentence}”"


def check(source: Source, summary: str) -> list[Fault]:
    require_short(summary, "The summary")
    return compare(source.told, read_sentences(summary), source.sentences)


def unchecked(source: Source, summary: str) -> list[str]:
    """The report's sentences that hold more than the check can read, unless the summary quotes them."""
    return [each.text for each in source.told if not each.is_understood and not each.is_quoted_in(summary)]


def compare(told: Sequence[Sentence], summary: Sequence[Sentence], whole: Sequence[Sentence]) -> list[Fault]:
    """`whole` is the report with its history and technique, which a summary may draw on."""
    report, said = _Text(told, whole), _Text(summary, summary)
    faults = [
        Fault(change, about, sentence.text)
        for sentence in summary
        for change, about in _unfounded(sentence, report)
    ]
    faults += [
        Fault(change, _name(fact), sentence.text)
        for sentence in told
        for fact in sentence.facts
        if _must_be_told(fact, report, said) and (change := _lost(fact, said))
    ]
    return list(dict.fromkeys(faults))


def is_about_the_same(one: Fact, other: Fact) -> bool:
    """The same finding, at places that could be the same."""
    return one.term.is_akin(other.term) and _could_be_at(one, other)


@dataclass(frozen=True)
class _Text:
    told: Sequence[Sentence]
    whole: Sequence[Sentence]

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for sentence in self.told for fact in sentence.facts]

    @cached_property
    def background(self) -> list[Fact]:
        return [fact for sentence in self.whole for fact in sentence.facts if fact not in self.facts]

    @cached_property
    def sides(self) -> set[Side]:
        return {side for sentence in self.whole for side in sentence.sides}

    @cached_property
    def numbers(self) -> set[float]:
        return {number for sentence in self.whole for number in sentence.numbers | sentence.counts}

    @cached_property
    def unknown(self) -> set[str]:
        return {word for sentence in self.whole for word in sentence.unknown}

    def like(self, fact: Fact) -> list[Fact]:
        return [other for other in self.facts if is_about_the_same(fact, other)]

    def implies(self, name: str) -> bool:
        return any(fact.term.implies == name and fact.certainty.asserts for fact in self.facts)


def _name(fact: Fact) -> str:
    return fact.term.id.replace("_", " ")


def _could_be_at(one: Fact, other: Fact) -> bool:
    if one.term.kind in (Kind.FEATURE, Kind.STEP) or not (one.sites and other.sites):
        return True
    return any(_are_close(site, rival, one.term) for site in one.sites for rival in other.sites)


def _are_close(site: Term, other: Term, finding: Term) -> bool:
    """Only for a break does it matter which part of the hip it is."""
    is_at_the_hip = all(each.is_a("hip", "acetabulum", "joint_space") for each in (site, other))
    return site.is_akin(other) or (is_at_the_hip and not finding.is_a("fracture"))


def _on_the_same_side(one: Fact, other: Fact) -> bool:
    return not (one.sides and other.sides) or not one.sides.isdisjoint(other.sides)


def _unfounded(sentence: Sentence, report: _Text) -> Iterator[tuple[Change, str]]:
    for earlier, fact in zip([None, *sentence.facts], sentence.facts, strict=False):
        if change := _judge(fact, report):
            yield change, _name(fact)
        elif fact.link is Link.CAUSE and not _cause_is_given(earlier, fact, report):
            yield Change.CAUSE, _name(fact)
    for side in (
        sentence.sides - report.sides if report.sides or any(f.is_abnormal for f in sentence.facts) else ()
    ):
        if any(fact.is_abnormal for fact in sentence.facts) or sentence.sides != {Side.LEFT, Side.RIGHT}:
            yield Change.SIDE, side
    # "Two breaks" may sum up a report that counts nothing.
    counts = (
        sentence.counts if any(n <= _MOST_COUNTED for each in report.told for n in each.counts) else set()
    )
    for number in sorted((sentence.numbers | counts) - report.numbers):
        yield Change.NUMBER, f"{number:g}"
    for word in sentence.unknown:
        if _DISEASE.fullmatch(word) and word not in report.unknown and word != "diagnosis":
            yield Change.ADDED, word


def _cause_is_given(earlier: Fact | None, fact: Fact, report: _Text) -> bool:
    explained = (sentence for sentence in report.told if sentence.gives_a_cause)
    is_given = any(other.term.is_akin(fact.term) for sentence in explained for other in sentence.facts)
    return is_given or (
        earlier is not None and (earlier.term.is_akin(fact.term) or fact.term.id in earlier.term.sign_of)
    )


def _judge(fact: Fact, report: _Text) -> Change | None:
    match fact.term.kind:
        case Kind.CUE | Kind.REMARK:
            return None
        case Kind.STEP | Kind.CLAIM:
            return _judge_advice(fact, report)
        case Kind.GRADE:
            return None if report.like(fact) else Change.DETAIL
        case Kind.FEATURE:
            return _judge_feature(fact, report)
    if fact.term.is_a("normal"):
        return _judge_normal(fact, report)
    if fact.certainty is Certainty.SUPPOSED:
        return (
            None
            if any(other.term.is_akin(fact.term) for other in (*report.facts, *report.background))
            else Change.ADDED
        )
    return _judge_denial(fact, report) if fact.certainty.is_denial else _judge_assertion(fact, report)


def _judge_advice(fact: Fact, report: _Text) -> Change | None:
    """That a scan was made is in the report's technique; that one is needed must be in its advice."""
    is_advice = fact.term.kind is Kind.CLAIM or fact.certainty in (Certainty.ADVISED, Certainty.OPTIONAL)
    known = [
        each
        for each in (*report.facts, *(() if is_advice else report.background))
        if each.term.is_akin(fact.term)
    ]
    if not known:
        return Change.CAUSE
    return (
        None
        if any(each.certainty.is_denial == fact.certainty.is_denial for each in known)
        else Change.NEGATION
    )


def _judge_feature(fact: Fact, report: _Text) -> Change | None:
    like = [
        other
        for other in report.like(fact)
        if not (fact.owner and other.owner) or _on_the_same_side(fact.owner, other.owner)
    ]
    if same := [other for other in like if other.certainty.is_denial == fact.certainty.is_denial]:
        return Change.DETAIL if _differs_in_degree(fact, same) else None
    if like:
        return Change.NEGATION
    if fact.term.id == "displaced":
        is_denied = fact.certainty.is_denial
        if report.implies("undisplaced" if is_denied else "displaced"):
            return None
        if report.implies("displaced" if is_denied else "undisplaced"):
            return Change.NEGATION
    is_undisplaced = any(each.term.id == "displaced" and each.certainty.is_denial for each in report.facts)
    return (
        None
        if fact.term.implies == "undisplaced" and fact.term.subject == "position" and is_undisplaced
        else Change.ADDED
    )


def _judge_normal(fact: Fact, report: _Text) -> Change | None:
    like = [other for other in report.facts if other.term.is_a("normal") and _could_be_at(fact, other)]
    like = [other for other in like if _on_the_same_side(fact, other)]
    if fact.certainty.is_denial:
        is_founded = any(other.certainty.is_denial for other in like) or not like
        return None if is_founded else Change.NEGATION
    if any(other.certainty.asserts and bool(other.sites) == bool(fact.sites) for other in like):
        return None
    if fact.has("other") or not (fact.sites or fact.term.id == "normal_examination"):
        return None
    is_whole = fact.term.id == "normal_examination"
    for other in report.facts:
        is_there = is_whole or (other.sites and _could_be_at(other, fact) and _on_the_same_side(fact, other))
        if other.is_abnormal and is_there and (fact.term.id != "intact" or other.term.is_a("fracture")):
            return Change.NEGATION
    return None


def _judge_denial(fact: Fact, report: _Text) -> Change | None:
    like = [other for other in report.like(fact) if _on_the_same_side(fact, other)]
    denied = [other for other in like if other.certainty.is_denial]
    is_narrow = fact.qualifiers or fact.has("other")
    is_new_only = fact.has("acute")
    asserted = [
        o
        for o in like
        if o.certainty.asserts and not (is_new_only and o.is_old) and o.term.is_a(fact.term.id)
    ]
    if asserted and not is_narrow:
        # "No break in the neck" is true beside a broken pubic bone, and "no break" is not.
        is_as_wide = (
            bool(other.sites) <= bool(fact.sites)
            and bool(other.sides) <= bool(fact.sides)
            and set(other.adjectives) <= set(fact.adjectives)
            and not other.qualifiers
            for other in denied
        )
        if not any(is_as_wide):
            return Change.NEGATION
    if denied:
        is_overstated = fact.certainty is Certainty.ABSENT and all(
            o.certainty is Certainty.UNLIKELY for o in denied
        )
        return Change.CERTAINTY if is_overstated else None
    if any(other.certainty.is_denial for other in report.like(fact)):
        return Change.SIDE
    clears = (
        other.term.is_a("normal") or (other.certainty.is_denial and other.term.is_a(*_ROUTINE))
        for other in report.facts
    )
    is_known = any(
        other.term.is_akin(fact.term) and not other.certainty.asserts for other in report.background
    )
    return None if is_known or (fact.term.is_a(*_ROUTINE, "enlarged") and any(clears)) else Change.ADDED


def _judge_assertion(fact: Fact, report: _Text) -> Change | None:
    # A summary may widen "pneumonia" to "infection", but not narrow "opacity" to "consolidation".
    akin = [other for other in report.facts if _may_stand_for(fact, other)]
    asserted = [other for other in akin if other.certainty.asserts]
    if not asserted:
        is_history = any(
            o.term.is_akin(fact.term)
            and o.certainty is Certainty.PRESENT
            and (o.is_old or o.term.is_a("fall", "pain", "surgery"))
            for o in report.background
        )
        if is_history and (fact.is_old or not fact.term.is_a("fracture")):
            return None
        if fact.term.is_a("abnormality", "injury") and any(other.is_abnormal for other in report.facts):
            return None
        if fact.term.is_a("surgery") and any(
            o.term.is_a("implant", "clips", "sternotomy", "bypass") for o in report.facts
        ):
            return None if fact.is_old or fact.certainty is Certainty.PRESENT else Change.CAUSE
        if fact.certainty.is_doubt and any(
            o.certainty in (Certainty.SUPPOSED, Certainty.UNLIKELY) for o in akin
        ):
            return None
        return Change.NEGATION if any(other.certainty.is_denial for other in akin) else Change.ADDED
    if not (placed := [other for other in asserted if _could_be_at(fact, other)]):
        return Change.DETAIL
    stated = {side for other in placed for side in other.sides}
    if not fact.sides <= (stated or report.sides):
        return Change.SIDE
    like = [other for other in placed if _on_the_same_side(fact, other)] or placed
    if not any(_is_as_certain(fact, other) for other in like):
        return Change.CERTAINTY
    sizes, own = (
        {n for each in facts for size in each.sizes for n in numbers_in(size)} for facts in ([fact], like)
    )
    if own and not sizes <= own:
        return Change.NUMBER
    return Change.DETAIL if _differs_in_detail(fact, like) else None


def _may_stand_for(said: Fact, reported: Fact) -> bool:
    if said.term.is_a("fracture", "effusion", "edema", "implant", "calcification", "thickening", "granuloma"):
        return said.term.is_akin(reported.term)
    return reported.term.is_a(said.term.id)


def _is_as_certain(fact: Fact, other: Fact) -> bool:
    """ "In keeping with" lies between doubt and certainty, and may be told as either."""
    is_between = any(each.link is Link.FITS and not each.certainty.is_doubt for each in (other,))
    return is_between or fact.certainty.is_doubt == other.certainty.is_doubt


def _differs_in_degree(fact: Fact, like: Sequence[Fact]) -> bool:
    own, theirs = (
        {a.scale for each in facts for a in each.adjectives if a.scale} for facts in ([fact], like)
    )
    return bool(own and theirs and own.isdisjoint(theirs))


def _differs_in_detail(fact: Fact, like: Sequence[Fact]) -> bool:
    if _differs_in_degree(fact, like):
        return True
    if not fact.term.is_a("fracture"):
        return False
    sites = [site for other in like for site in other.sites]
    is_elsewhere = sites and any(
        not site.is_a("hip", "pelvis") or site.parent
        for site in fact.sites
        if not any(site.is_akin(s) for s in sites)
    )
    return bool(is_elsewhere) or all(other.is_old != fact.is_old for other in like)


def _must_be_told(fact: Fact, report: _Text, said: _Text) -> bool:
    """Normal findings may go untold, and so may the signs of a diagnosis that is told."""
    if fact.term.kind is Kind.STEP:
        return fact.certainty in (Certainty.ADVISED, Certainty.OPTIONAL) and not fact.term.optional
    if fact.term.kind is Kind.FEATURE:
        return fact.term.id == "displaced" and fact.certainty.asserts and not said.implies("displaced")
    is_summed_up = any(
        other.term.is_a(*fact.term.sign_of) and other.certainty.asserts and _on_the_same_side(fact, other)
        for other in said.facts
    )
    is_vague = fact.term.is_a("fall", "pain") or (
        fact.term.is_a("abnormality", "injury") and any(o.is_abnormal for o in said.facts)
    )
    return fact.is_abnormal and not is_summed_up and not is_vague


def _lost(fact: Fact, said: _Text) -> Change | None:
    if not (like := [other for other in said.like(fact) if other.certainty.asserts]):
        return Change.MISSING
    told = {side for other in like for side in other.sides or said.sides}
    if not fact.sides <= told:
        return Change.SIDE
    sizes = {number for size in fact.sizes for number in numbers_in(size)}
    return None if sizes <= said.numbers else Change.NUMBER
