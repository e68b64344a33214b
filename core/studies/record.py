"""Everything that a study's results and exports are made from, as plain values without any name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from core.studies.protocol import Design, Protocol, Value


@dataclass(frozen=True, slots=True)
class ShownText:
    arm: str  # ORIGINAL for the report that stands beside the arms
    writer: str
    version: str
    body: str
    narrative: str = ""  # its findings and conclusion, with their punctuation


@dataclass(frozen=True, slots=True)
class ItemRecord:
    """One thing to rate. Until the study closes, all that would let arms be compared is left empty."""

    code: str
    case: str
    patient: str  # the case's code where no patient is known
    arm: str = ""  # one of Protocol.compared, if any are
    stratum: str = ""  # of a purposive sample: long, differing or random
    finding: str = ""  # the case's reference label when the sample was drawn
    truth: bool | None = None  # whether that is a fracture
    copied: bool = False  # its text repeats another patient's report, which a model may have learnt
    synthetic: bool = False
    texts: Sequence[ShownText] = ()  # in the order shown
    original: str = ""  # the findings and conclusion of the case's report when the study opened, shown or not


@dataclass(frozen=True, slots=True)
class Rater:
    code: str
    adjudicator: bool = False
    finished: bool = False
    checks: int = 0  # attention checks answered
    checks_failed: int = 0
    background: Mapping[str, Value] = field(default_factory=dict)
    feedback: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Rating:
    """A rater's last word on an item. A skipped question has no key in `answers`."""

    rater: Rater
    item: ItemRecord
    answers: Mapping[str, Value | float]  # fractions only when collected elsewhere
    position: int = 1  # in the rater's order
    session: int = 1  # 2 after a crossover's washout
    seconds: float | None = None  # active time
    revision: int = 1
    saved_at: datetime | None = None
    themes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by the text question's key


class ColumnReading(NamedTuple):
    column: str
    role: str
    values: str = ""


@dataclass(frozen=True)
class StudyRecord:
    protocol: Protocol
    items: Sequence[ItemRecord]
    raters: Sequence[Rater]  # those who consented and did not withdraw
    ratings: Sequence[Rating]  # adjudicators' too
    closed: bool = True
    simulated: bool = False  # the answers are made up, which everything made from them must say
    collected_elsewhere: bool = False  # read from a table; the protocol is a stand-in
    opened_at: datetime | None = None
    closed_at: datetime | None = None
    case_flow: Mapping[str, int] = field(default_factory=dict)  # each step in words, with its count
    participant_flow: Mapping[str, int] = field(default_factory=dict)
    label_flow: Mapping[str, int] = field(default_factory=dict)  # labelling: agreed, adjudicated, unsettled
    warnings: Sequence[str] = ()  # what the designer said of the sample
    conditions: Sequence[str] = ()  # an outside table's arms or treatments, the reference first
    columns_read: Sequence[ColumnReading] = ()  # what an outside table's columns were taken for

    @property
    def compared(self) -> Sequence[str]:
        return self.conditions if self.collected_elsewhere else self.protocol.compared

    def is_eligible(self, rater: Rater) -> bool:
        inattentive = self.protocol.analysis.exclude_inattentive and rater.checks_failed > 0
        return not rater.adjudicator and not inattentive

    def is_analysed(self, rater: Rater) -> bool | None:
        """A crossover takes only readers who read everything, which is not known until it closes."""
        if not self.is_eligible(rater) or self.protocol.design is not Design.CROSSOVER:
            return self.is_eligible(rater)
        return self.readings_done[rater.code] == self.readings_needed if self.closed else None

    @cached_property
    def analysed_ratings(self) -> list[Rating]:
        """While the study is open, those that may yet be."""
        is_read = self.closed and self.protocol.design is Design.CROSSOVER
        ratings = self._readings if is_read else self.ratings
        return [rating for rating in ratings if self.is_analysed(rating.rater) is not False]

    @cached_property
    def truths(self) -> dict[str, bool]:
        """Of the cases that have one, in order."""
        return dict(sorted({item.case: item.truth for item in self.items if item.truth is not None}.items()))

    @property
    def readings_needed(self) -> int:
        return len(self.truths) * max(1, len(self.compared))

    @cached_property
    def readings_done(self) -> Counter[str]:
        return Counter(rating.rater.code for rating in self._readings)

    @property
    def _readings(self) -> list[Rating]:
        score = self.protocol.analysis.primary
        return [each for each in self.ratings if each.item.truth is not None and score in each.answers]
