"""Report checks: what one is trained with, and what it says."""

from dataclasses import dataclass
from enum import StrEnum


class Learner(StrEnum):
    TREE = "tree"
    FOREST = "forest"
    FOREST_BRIER = "forest-brier"
    FOREST_ERROR = "forest-error"
    FOREST_LOG_LOSS = "forest-log-loss"
    ELASTIC_NET = "elastic-net"
    SVM = "svm"
    XGBOOST = "xgboost"
    NGRAMS = "n-grams"  # the one that learns from a report's words


@dataclass(frozen=True)
class CheckSettings:
    score: str  # what a report should have given, such as ASPECTS
    terms: tuple[str, ...] = ()  # other words that show that it was given
    label: str | None = None  # a table's column, or a study's question
    positive: str | None = None  # what the label holds when the score is called for, if not "yes"
    readers: tuple[str, ...] = ()  # columns with each reader's own label
    learners: tuple[Learner, ...] = tuple(Learner)
    keep_mention: bool = False  # the score's own mention is a feature
    one_language: bool = False  # the n-gram model may be chosen
    synthetic: bool = False
    seed: int = 0


class Basis(StrEnum):
    RULE = "rule"
    MODEL = "model"


@dataclass(frozen=True)
class Suggestion:
    subject: str  # a score, "side", "displacement" or "side conflict"
    message: str
    words: tuple[str, ...]  # of the report, which led to it
    basis: Basis = Basis.RULE
    probability: float | None = None  # a rule has none
    model: str | None = None
    synthetic: bool = False  # the model learnt from synthetic reports
