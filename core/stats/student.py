"""Intervals and tests from Student's t."""

from dataclasses import dataclass

from scipy.special import stdtr, stdtrit

from core.stats.intervals import Estimate

ALPHA = 0.05
NEGLIGIBLE = 1e-7  # a standard error below this share of the scale is rounding, not variation


@dataclass(frozen=True)
class Student:
    value: float
    se: float
    df: float

    def quantile(self, level: float = 1 - ALPHA) -> float:
        return float(stdtrit(self.df, (1 + level) / 2))

    def interval(self, level: float = 1 - ALPHA) -> tuple[float, float]:
        reach = self.quantile(level) * self.se
        return self.value - reach, self.value + reach

    def estimate(self, n: int) -> Estimate:
        return Estimate(n, self.value, *self.interval())

    @property
    def p(self) -> float:
        """Two-sided, against zero."""
        return float(2 * stdtr(self.df, -abs(self.value) / self.se))

    def p_equivalence(self, margin: float) -> float:
        """The larger p of Schuirmann's two one-sided tests."""
        return float(stdtr(self.df, (abs(self.value) - margin) / self.se))
