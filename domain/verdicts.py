"""What a model concludes about a case."""

from dataclasses import dataclass
from enum import StrEnum

from domain.findings import Findings


class Verdict(StrEnum):
    FRACTURE = "fracture suspected"
    UNCERTAIN = "uncertain"  # between a model's two thresholds
    NO_FRACTURE = "no fracture detected"
    NOT_CLEARED = "not cleared"  # none detected, by a model that cannot rule one out
    REFUSED = "refused"


@dataclass(frozen=True)
class Conclusion:
    verdict: Verdict
    findings: Findings
    views: int
    p_fracture: float | None = None  # None when refused
    refusal: str | None = None
    grade: str | None = None  # a Garden or AO class
