"""Intervals and tests from Student's t."""

from dataclasses import dataclass

from scipy.special import expit, logit, stdtr, stdtrit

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

    def reaches(self, t: float) -> tuple[float, float]:
        """How far below and above the value lie the hypotheses that have this t."""
        return t * self.se, t * self.se

    def t(self, hypothesis: float) -> float:
        return (self.value - hypothesis) / self.se

    def interval(self, level: float = 1 - ALPHA) -> tuple[float, float]:
        down, up = self.reaches(self.quantile(level))
        return self.value - down, self.value + up

    def estimate(self, n: int) -> Estimate:
        return Estimate(n, self.value, *self.interval())

    def bounded(self, n: int) -> Estimate:
        """For a figure between 0 and 1: on the logit scale, so that it leans away from the nearer limit."""
        low, high = expit(
            Student(logit(self.value), self.se / (self.value * (1 - self.value)), self.df).interval()
        )
        return Estimate(n, self.value, float(low), float(high))

    def sides(self) -> list[Student]:
        """Symmetric stand-ins: one with the same lower 95% limit, and one with the same upper."""
        t = self.quantile()
        return [Student(self.value, reach / t, self.df) for reach in self.reaches(t)]

    @property
    def p(self) -> float:
        """Two-sided, against zero."""
        return float(2 * stdtr(self.df, -abs(self.t(0))))

    def p_equivalence(self, margin: float) -> float:
        """The larger p of Schuirmann's two one-sided tests."""
        return float(stdtr(self.df, max(self.t(margin), -self.t(-margin))))
