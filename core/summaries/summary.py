"""The summary that is shown: a model's if it passes the check, and else the composed one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.reports.reader import Reader, Span
from core.reports.sections import SectionKind
from core.stats.readability import flesch_douma_ease, flesch_kincaid_grade
from core.summaries import composer
from core.summaries.check import check
from core.summaries.composer import Line, as_text, compose
from core.summaries.facts import Fact, Sentence
from core.summaries.faults import Change, Fault
from core.summaries.glossary import Kind
from core.summaries.matching import is_about_the_same
from core.summaries.sentences import read_sentences
from core.summaries.source import Source, require_short
from core.summaries.summariser import Summariser
from core.summaries.wording import Wording
from domain.findings import Language
from domain.progress import Progress, silent
from domain.summaries import COMPOSER, Level
from models.summaries.generating import generate
from models.summaries.prompts import prompt

_SENTENCE_END = re.compile(r"(?<=[.!?]\u201d) |(?<=[.!?])(?<!\b\d\.) (?=[A-Z\d])(?![^\u201c]*\u201d)")


@dataclass(frozen=True)
class Summary:
    lines: Sequence[Line]
    level: Level
    language: Language
    writer: str = COMPOSER
    version: str = composer.VERSION
    model: str | None = None  # that was asked
    faults: Sequence[Fault] = ()  # for which its summary was replaced

    @property
    def text(self) -> str:
        return as_text(self.lines)

    @property
    def reading_grade(self) -> float | None:
        return flesch_kincaid_grade(self.text) if self.language is Language.ENGLISH else None

    @property
    def reading_ease(self) -> float | None:
        return flesch_douma_ease(self.text) if self.language is Language.DUTCH else None


def composed(source: Source, level: Level, language: Language | None = None) -> Summary:
    """An expert's is in the report's own words, and so in its language."""
    language = language if language and level is Level.LAY else source.language
    return Summary(compose(source, level, language), level, language)


def composed_text(report: str, level: Level, reader: Reader) -> str:
    return composed(Source.of(report, reader), level).text


def summarise(
    sources: Sequence[Source],
    level: Level,
    summariser: Summariser | None = None,
    language: Language | None = None,
    progress: Progress = silent,
) -> list[Summary]:
    """A model is asked only in the languages that it learnt, and never to translate."""
    languages = summariser.card.languages if summariser else ()
    asked = {
        index: prompt(findings_of(source), level)
        for index, source in enumerate(sources)
        if source.told
        and not source.is_german
        and source.language in languages
        and language in (None, source.language)
    }
    written = generate(summariser.folder, list(asked.values()), progress) if summariser and asked else []
    drafts = dict(zip(asked, written, strict=True))
    return [
        checked(source, drafts[index], level, summariser.name, summariser.card.version)
        if summariser and index in drafts
        else composed(source, level, language)
        for index, source in enumerate(sources)
    ]


def findings_of(source: Source) -> str:
    return source.section(SectionKind.FINDINGS) or source.section(SectionKind.CONCLUSION)


def checked(source: Source, draft: str, level: Level, writer: str, version: str) -> Summary:
    """The check cannot vouch for unknown words, so the report's are quoted and a model's refused."""
    lines, model = [*traced(source, draft), *_untold(source, draft, level)], f"{writer} {version}"
    faults = [*check(source, as_text(lines)), *_unverifiable(source, draft)]
    if faults:
        return Summary(
            compose(source, level, source.language), level, source.language, model=model, faults=faults
        )
    return Summary(lines, level, source.language, writer, version, model)


def traced(source: Source, text: str) -> list[Line]:
    """Each sentence of any summary, with the report's sentences that say the same. No character is lost."""
    require_short(text, "The summary")
    mark = Wording(source.language).frame("quote", what="")[:-1]
    parts = [part for part in _SENTENCE_END.split(" ".join(text.split())) if part]
    return [Line(part, _sources(source, part), quoted=part.startswith(mark)) for part in parts]


def _sources(source: Source, sentence: str) -> tuple[Span, ...]:
    facts = [fact for each in read_sentences(sentence) for fact in each.facts]
    quoted = [each for each in source.told if each.is_quoted_in(sentence)]
    return tuple(each.span for each in quoted or source.told if quoted or _shares_a_fact(facts, each))


def as_record(summary: Summary, source: Source) -> dict[str, Any]:
    return {
        "summary": summary.text,
        "level": summary.level,
        "language": summary.language,
        "writer": summary.writer,
        "model": summary.model,
        "replaced": bool(summary.faults),
        "faults": [vars(fault) for fault in summary.faults],
        "reading_grade": summary.reading_grade,
        "reading_ease": summary.reading_ease,
        "sentences": [
            {"text": line.text, "simplified": not line.quoted, "sources": source.passages(line.sources)}
            for line in summary.lines
        ],
    }


def _shares_a_fact(facts: Sequence[Fact], other: Sentence) -> bool:
    return any(
        is_about_the_same(fact, its) and fact.certainty.is_denial == its.certainty.is_denial
        for fact in facts
        for its in other.facts
    )


def _untold(source: Source, draft: str, level: Level) -> list[Line]:
    wording = Wording(source.language)
    return [
        composer.quotation(sentence, wording) if level is Level.LAY else composer.verbatim(sentence)
        for sentence, texts in composer.simplified(source, wording)
        if not texts and not sentence.is_quoted_in(draft)
    ]


def _unverifiable(source: Source, draft: str) -> list[Fault]:
    known = {word for sentence in source.sentences for word in sentence.unknown}
    sentences = read_sentences(draft)
    return [
        Fault(Change.ADDED, "words that cannot be checked", sentence.text)
        for sentence in sentences
        if all(fact.term.kind is Kind.CUE for fact in sentence.facts)
        and not known.issuperset(sentence.unknown)
    ] + [Fault(Change.MISSING, "everything", draft)] * (not sentences)
