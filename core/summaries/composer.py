"""Summaries without a model: the lay one from the glossary, the expert one from the report's own sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.reports.reading import Span
from core.reports.sections import NARRATIVE, SectionKind
from core.summaries.check import compare
from core.summaries.facts import Certainty, Fact, Sentence
from core.summaries.glossary import Kind
from core.summaries.sentences import read_sentences
from core.summaries.source import Source
from core.summaries.wording import Wording
from domain.findings import FractureType, Language
from domain.summaries import Level

VERSION = "1"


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
    has_break = False
    for sentence in source.told:
        has_break |= any(fact.term.is_a("fracture") and fact.certainty.asserts for fact in sentence.facts)
        is_safe = (
            sentence.is_understood
            and _agrees_with_the_reader(sentence, source)
            and all(_has_a_subject(fact, has_break=has_break) for fact in sentence.facts)
        )
        texts = list(wording.sentences(sentence.facts)) if is_safe else []
        yield sentence, texts if texts and _reads_back(sentence, texts) else []


def _lay_lines(source: Source, wording: Wording) -> list[Line]:
    """A conclusion that repeats the findings adds only its place to their sources."""
    told: list[tuple[Sentence, list[Line]]] = []
    for sentence, texts in simplified(source, wording):
        lines = [Line(text, (sentence.span,)) for text in texts] or [quotation(sentence, wording)]
        earlier = next((some for other, some in told if _repeats(sentence, lines, other, some)), None)
        if earlier is None:
            told.append((sentence, lines))
        else:
            earlier[:] = [Line(line.text, (*line.sources, sentence.span), line.quoted) for line in earlier]
    return [line for _, lines in told for line in lines]


def _repeats(sentence: Sentence, lines: Sequence[Line], other: Sentence, its_lines: Sequence[Line]) -> bool:
    """Never a sentence such as "Displaced.", which is about whatever came just before it."""
    stands_alone = lines[0].quoted or any(fact.term.kind is not Kind.FEATURE for fact in sentence.facts)
    is_elsewhere = sentence.section != other.section
    return (
        stands_alone and is_elsewhere and {line.text for line in lines} <= {line.text for line in its_lines}
    )


def _has_a_subject(fact: Fact, *, has_break: bool) -> bool:
    if fact.term.kind is not Kind.FEATURE:
        return fact.term.kind is not Kind.CLAIM
    is_of_a_break = fact.term.subject in ("pieces", "broken_bone")
    return fact.certainty is not Certainty.SUPPOSED and (has_break or bool(fact.owner) or not is_of_a_break)


def _agrees_with_the_reader(sentence: Sentence, source: Source) -> bool:
    """The reader weighs the whole report, and knows more ways than the glossary to dismiss or doubt a break."""
    reading = source.reading
    if sentence.section.kind not in NARRATIVE:
        return not any(fact.is_abnormal for fact in sentence.facts)
    breaks = _hip_breaks(sentence.facts)
    new = [fact for fact in breaks if not fact.is_old]
    if not new:
        is_overlooked = reading.findings.fracture.is_fracture and all(
            f.is_old for f in _hip_breaks(source.facts)
        )
        evidence = reading.evidence["fracture"]
        return not (
            is_overlooked and any(sentence.span.start <= each.start < sentence.span.end for each in evidence)
        )
    if reading.findings.fracture is FractureType.NONE:
        return False
    return not reading.uncertain or any(fact.certainty.is_doubt for fact in new)


def _hip_breaks(facts: Sequence[Fact]) -> list[Fact]:
    return [
        fact
        for fact in facts
        if fact.term.is_a("fracture", "cortical_break") and fact.certainty.asserts
        if not fact.sites or any(site.is_a("hip", "pelvis") for site in fact.sites)
    ]


def _reads_back(sentence: Sentence, texts: Sequence[str]) -> bool:
    return not compare([sentence], read_sentences(" ".join(texts)), [sentence])


def _expert_lines(source: Source) -> list[Line]:
    """The conclusion and the advice, after any sentence of the findings that they do not cover."""
    closing = [each for each in source.told if each.section.kind is not SectionKind.FINDINGS]
    uncovered = {fault.sentence for fault in compare(source.told, closing, source.sentences)}
    chosen, is_kept = [], False
    for sentence in source.told:
        describes = (
            is_kept
            and bool(sentence.facts)
            and all(f.term.kind in (Kind.FEATURE, Kind.GRADE) for f in sentence.facts)
        )
        is_kept = sentence in closing or sentence.text in uncovered or describes or not sentence.is_understood
        is_kept |= not closing and any(
            fact.term.is_a("fracture", "injury", "abnormality") for fact in sentence.facts
        )
        chosen += [sentence] * is_kept
    return list(map(verbatim, chosen or source.told))


def _closed(text: str) -> str:
    return text if text[-1] in ".!?" else f"{text.rstrip(';,:')}."
