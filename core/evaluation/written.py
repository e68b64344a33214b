"""What a generator wrote for each case in a test set. Every figure of its evaluation is made from this."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from core.evaluation.scores import OWN_TEST_SET
from domain.findings import Findings


class Way(StrEnum):
    GREEDY = "Raw, greedy"
    BEAM = "Raw, beam"
    CHECKED = "After the check"
    NEAREST = "Nearest training report"


class Attempt(BaseModel, frozen=True):
    text: str
    compared: str  # its words in the paper's form, for BLEU and ROUGE
    stated: Findings
    contradicts: bool  # the classifier's findings
    unsupported: bool
    copied: bool | None  # unknown for a generator that was trained elsewhere


class WrittenCase(BaseModel, frozen=True):
    case: str
    patient: str
    truth: Findings
    original: str
    reference: str  # the original in the paper's form
    called: bool  # by the classifier; if not, the structured writer says why
    fell_back: bool
    attempts: dict[Way, Attempt]


class Written(BaseModel, frozen=True):
    format: Literal[1] = 1
    generator: str
    version: str
    outside: str | None
    synthetic: bool
    scored_on: date
    left_out: dict[str, int]
    cases: list[WrittenCase]

    @property
    def ways(self) -> list[Way]:
        return list(self.cases[0].attempts)

    @property
    def test_set(self) -> str:
        return f"Outside: {self.outside}" if self.outside else OWN_TEST_SET
