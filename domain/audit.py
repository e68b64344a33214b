"""How to audit a model for confounding, and what an audit may conclude."""

from dataclasses import dataclass
from enum import StrEnum


class AuditVerdict(StrEnum):
    HOLDS = "holds"
    PARTLY_CONFOUNDED = "partly confounded"
    CHANCE = "no better than chance once matched"
    TOO_FEW = "too few cases to tell"
    NOT_AUDITED = "not audited"

    @property
    def is_flag(self) -> bool:
        return self in (AuditVerdict.PARTLY_CONFOUNDED, AuditVerdict.CHANCE)


class FeatureSource(StrEnum):
    MODEL = "model"
    INCEPTION = "inception"
    RANDOM = "random"  # Inception-v3, untrained


class Matching(StrEnum):
    CALIPER = "caliper"
    PAPER = "paper"  # the nearest control, however far


@dataclass(frozen=True)
class AuditSettings:
    """The lists name covariates: to match on and predict from, or only to describe."""

    features: FeatureSource = FeatureSource.MODEL
    matching: Matching = Matching.CALIPER
    patient: tuple[str, ...] = ()
    process: tuple[str, ...] = ()
    later: tuple[str, ...] = ()
    seed: int = 0


@dataclass(frozen=True)
class ScoreColumns:
    """Where a table holds an outside model's results."""

    truth: str
    scores: tuple[str, ...]
    positive: str | None = None
    patient: str | None = None
