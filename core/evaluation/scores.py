"""What a model said of each case in a test set. Every figure of an evaluation is made from this."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from domain.findings import Detail, FractureType
from domain.verdicts import Verdict

OWN_TEST_SET = "This workspace's unseen cases"


class ScoredView(BaseModel, frozen=True):
    probabilities: dict[FractureType, float]
    peak_on_box: bool | None = None  # whether the strongest evidence is within a cell of a drawn box


class ScoredCase(BaseModel, frozen=True):
    case: str
    patient: str
    truth: FractureType  # as labelled, so possibly a type that the model does not know
    verdict: Verdict
    probabilities: dict[FractureType, float]  # for the model's classes; empty when refused
    views: list[ScoredView]  # those that were assessed
    groups: dict[str, str]  # such as sex, age band, scanner and view
    true_details: dict[Detail, str] = {}
    stated_details: dict[Detail, str] = {}  # from the pixels alone


class Scores(BaseModel, frozen=True):
    format: Literal[1] = 1
    model: str
    version: str
    classes: tuple[FractureType, ...]  # no fracture first
    details: tuple[Detail, ...] = ()
    threshold: float  # a fracture is suspected from this probability
    prevalence: float  # of fractures, as the probabilities assume it
    outside: str | None  # the name of the other workspace that the cases come from, if they do
    cross_validated: bool = False  # each case was scored by the fold's model that had not seen it
    synthetic: bool
    scored_on: date
    left_out: dict[str, int]  # each reason in words, with its number of cases
    cases: list[ScoredCase]

    @property
    def test_set(self) -> str:
        own = "Cross-validation" if self.cross_validated else OWN_TEST_SET
        return f"Outside: {self.outside}" if self.outside else own
