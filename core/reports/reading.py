"""What the reader makes of a report."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.reports.cues import ReportLanguage
from core.reports.sections import Section, SectionKind, narrative_of
from domain.findings import Findings, Statement

FINDING_NAMES = ("fracture", "side", "displaced", "grade", "arthrosis")


class Span(NamedTuple):
    start: int
    end: int


class Status(StrEnum):
    AFFIRMED = "affirmed"
    NEGATED = "negated"
    SPECULATED = "speculated"  # also asked about, or named in advice
    HISTORICAL = "historical"


class Mention(NamedTuple):
    concept_id: str
    name: str
    radlex_id: str | None
    start: int
    end: int
    section: SectionKind
    status: Status


@dataclass(frozen=True, slots=True)
class Reading:
    text: str  # without markup; every span refers to this
    language: ReportLanguage | None
    sections: tuple[Section, ...]
    mentions: tuple[Mention, ...]
    findings: Findings
    uncertain: bool
    grade: str | None
    evidence: dict[str, tuple[Span, ...]]  # for each of FINDING_NAMES; empty where nothing is stated

    @property
    def statement(self) -> Statement:
        return Statement(self.findings, self.grade, self.uncertain)

    @property
    def narrative(self) -> str:
        return narrative_of(self.text, self.sections)
