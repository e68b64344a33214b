"""A report as summaries see it: the sentences to be told, and those that are only background."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.reports.cues import ReportLanguage
from core.reports.reader import Reader, Reading, Span
from core.reports.sections import NARRATIVE, SectionKind
from core.summaries.facts import Fact, Sentence
from core.summaries.sentences import is_advice, read_sentences
from domain.errors import CoxaError
from domain.findings import Language

MAX_CHARACTERS = 10_000  # of a report or a summary; the check compares every fact with every other


@dataclass(frozen=True)
class Source:
    reading: Reading

    @classmethod
    def of(cls, report: str, reader: Reader | None = None) -> Source:
        require_short(report, "The report")
        return cls((reader or Reader()).read(report))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return read_sentences(self.reading.text, self.reading.sections)

    @property
    def language(self) -> Language:
        """Of its summary. A German report is summarised in English."""
        return Language.DUTCH if self.reading.language is ReportLanguage.DUTCH else Language.ENGLISH

    @property
    def is_german(self) -> bool:
        return self.reading.language is ReportLanguage.GERMAN

    @cached_property
    def told(self) -> list[Sentence]:
        """The findings, the conclusion and the advice, and any finding that strayed under another header."""
        return [sentence for sentence in self.sentences if _is_told(sentence)] or self.sentences

    @cached_property
    def facts(self) -> list[Fact]:
        return [fact for sentence in self.told for fact in sentence.facts]

    def passages(self, spans: Iterable[Span]) -> list[str]:
        return [" ".join(self.reading.text[start:end].split()) for start, end in spans]

    def section(self, kind: SectionKind) -> str:
        parts = (
            self.reading.text[each.start : each.end] for each in self.reading.sections if each.kind is kind
        )
        return " ".join(" ".join(parts).split())


def sources_of(reports: Sequence[tuple[str, str]], reader: Reader) -> list[Source]:
    """From each one's id and text. None is read if one is too long."""
    for id_, body in reports:
        require_short(body, f"Report {id_}")
    return [Source.of(body, reader) for _, body in reports]


def require_short(text: str, noun: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise CoxaError(
            f"{noun} has {len(text):,} characters; the limit for summaries is {MAX_CHARACTERS:,}."
        )


def _is_told(sentence: Sentence) -> bool:
    section = sentence.section
    if section.kind is SectionKind.OTHER:
        return is_advice(section) or any(fact.is_abnormal for fact in sentence.facts)
    return section.kind in NARRATIVE
