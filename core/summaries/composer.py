"""Summaries without a model: the lay one from the glossary, the expert one in the report's own words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from operator import attrgetter

from core.reports.reading import Span
from core.reports.sections import NARRATIVE, SectionKind
from core.summaries.check import compare
from core.summaries.facts import Certainty, Fact, Link, Sentence
from core.summaries.glossary import Kind
from core.summaries.implied_sides import with_sides
from core.summaries.misleading import would_mislead
from core.summaries.repeats import Point, with_each_break_once
from core.summaries.source import Source
from core.summaries.wording import Wording
from domain.findings import FractureType, Language
from domain.summaries import Level

VERSION = "2"


@dataclass(frozen=True)
class Line:
    text: str
    sources: tuple[Span, ...] = ()  # in the report without its markup
    quoted: bool = False


def compose(source: Source, level: Level, language: Language) -> list[Line]:
    wording = Wording(language)
    lines = _lay_lines(source, wording) if level is Level.LAY else _expert_lines(source)
    return lines or [Line(wording.frame("empty"))]


def as_text(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)


def quotation(sentence: Sentence, wording: Wording) -> Line:
    return Line(wording.frame("quote", what=_closed(sentence.text)), (sentence.span,), quoted=True)


def verbatim(sentence: Sentence) -> Line:
    return Line(_closed(sentence.text), (sentence.span,))


def simplified(source: Source, wording: Wording) -> Iterator[tuple[Sentence, list[str]]]:
    """Each sentence that is to be told, with its lay sentences; with none if it must be quoted."""
    return ((sentence, list(wording.sentences(facts))) for sentence, facts in _lay_facts(source, wording))


def _lay_facts(source: Source, wording: Wording) -> Iterator[tuple[Sentence, list[Fact]]]:
    follows_a_break = is_certain = False
    sided = list(with_sides(source))
    whole = [fact for _, facts in sided for fact in facts]
    for sentence, facts in sided:
        if is_certain and len(facts) > 1 and _is_the_same_break(facts[0]):
            facts = facts[1:]
        follows_a_break = follows_a_break and _only_describes(sentence)
        follows_a_break |= any(
            fact.term.is_a("fracture") and fact.certainty is Certainty.PRESENT for fact in sentence.facts
        )
        is_certain = any(f.is_new_hip_break and f.certainty is Certainty.PRESENT for f in sentence.facts)
        is_safe = (
            sentence.is_understood
            and _agrees_with_the_reader(sentence, source)
            and not would_mislead(sentence, facts, whole)
            and all(_has_a_subject(fact, follows_a_break=follows_a_break) for fact in sentence.facts)
        )
        texts = list(wording.sentences(facts)) if is_safe else []
        yield sentence, facts if texts and _reads_back(sentence, facts, texts) else []


def _lay_lines(source: Source, wording: Wording) -> list[Line]:
    """A conclusion that repeats the findings adds only its place to their sources."""
    worded = list(_worded(source, wording))
    told: list[tuple[Sentence, list[Line]]] = []
    for (sentence, lines), following in zip_longest(worded, (each for each, _ in worded[1:])):
        earlier = next((some for other, some in told if _repeats(sentence, lines, other, some)), None)
        if earlier is None or (following and _only_describes(following)):
            told.append((sentence, lines))
        else:
            earlier[:] = [replace(line, sources=(*line.sources, sentence.span)) for line in earlier]
    return [line for _, lines in told for line in lines]


def _worded(source: Source, wording: Wording) -> Iterator[tuple[Sentence, list[Line]]]:
    points = [
        point
        for sentence, facts in _lay_facts(source, wording)
        for point in [Point(sentence, fact) for fact in facts] or [Point(sentence, None)]
    ]
    for sentence, some in groupby(with_each_break_once(points), attrgetter("sentence")):
        own = list(some)
        spans = tuple(dict.fromkeys([sentence.span, *(span for point in own for span in point.also_in)]))
        texts = wording.sentences([point.fact for point in own if point.fact])
        yield sentence, [Line(text, spans) for text in texts] or [quotation(sentence, wording)]


def _repeats(sentence: Sentence, lines: Sequence[Line], other: Sentence, its_lines: Sequence[Line]) -> bool:
    """Never a sentence such as "Displaced.", which is about whatever came just before it."""
    if sentence.section is other.section or (_only_describes(sentence) and not lines[0].quoted):
        return False
    return {line.text for line in lines} <= {line.text for line in its_lines}


def _only_describes(sentence: Sentence) -> bool:
    return bool(sentence.facts) and all(
        fact.term.kind in (Kind.FEATURE, Kind.GRADE) for fact in sentence.facts
    )


def _is_the_same_break(fact: Fact) -> bool:
    """ "The fracture is displaced" tells of no second one."""
    is_bare = not (fact.side or fact.places or fact.adjectives or fact.asides or fact.sizes)
    return (
        fact.term.id == "fracture"
        and fact.certainty is Certainty.PRESENT
        and fact.link is Link.NONE
        and is_bare
    )


def _has_a_subject(fact: Fact, *, follows_a_break: bool) -> bool:
    """ "The fragments are displaced" is about a certain break before it. "The patient is rotated" is not."""
    if fact.term.kind is not Kind.FEATURE:
        return True
    if fact.certainty is Certainty.SUPPOSED:
        return False
    if fact.owner or fact.term.subject not in ("pieces", "broken_bone"):
        return True
    return follows_a_break and not fact.term.is_a("rotated") and all(site.is_a("hip") for site in fact.sites)


def _agrees_with_the_reader(sentence: Sentence, source: Source) -> bool:
    """The reader weighs the whole report, and knows more ways to dismiss or doubt a break."""
    reading = source.reading
    if sentence.section.kind not in NARRATIVE:
        return not any(fact.is_abnormal for fact in sentence.facts)
    if new := [fact for fact in sentence.facts if fact.is_new_hip_break]:
        is_doubted = any(fact.certainty.is_doubt for fact in new)
        return reading.findings.fracture is not FractureType.NONE and (is_doubted or not reading.uncertain)
    is_evidence = any(
        sentence.span.start <= each.start < sentence.span.end for each in reading.evidence["fracture"]
    )
    return not (reading.findings.fracture.is_fracture and is_evidence) or any(
        f.is_new_hip_break for f in source.facts
    )


def _reads_back(sentence: Sentence, facts: list[Fact], texts: Sequence[str]) -> bool:
    meant = replace(sentence, facts=facts, sides=sentence.sides.union(*(fact.sides for fact in facts)))
    return not compare([meant], " ".join(texts), [meant])


def _expert_lines(source: Source) -> list[Line]:
    """The conclusion and the advice, after any sentence of the findings that they do not cover."""
    closing = [each for each in source.told if each.section.kind is not SectionKind.FINDINGS]
    uncovered = {
        fault.sentence
        for fault in compare(source.told, as_text(list(map(verbatim, closing))), source.sentences)
    }
    chosen, is_kept = [], False
    for sentence in source.told:
        describes = is_kept and _only_describes(sentence)
        is_kept = sentence in closing or sentence.text in uncovered or describes or not sentence.is_understood
        is_kept |= not closing and any(
            fact.term.is_a("fracture", "injury", "abnormality") for fact in sentence.facts
        )
        chosen += [sentence] * is_kept
    return list(map(verbatim, chosen or source.told))


def _closed(text: str) -> str:
    return text if text[-1] in ".!?" else f"{text.rstrip(';,:')}."
