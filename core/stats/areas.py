"""AUCs with DeLong's variance (Biometrics 1988) or, where a patient has several cases, the jackknife's."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.classification import placements
from core.stats.intervals import MIN_CLUSTERS, Estimate, clipped
from core.stats.ranking import clustered_auc
from core.stats.rows import Codes, Floats, count
from core.stats.student import NEGLIGIBLE, Student


@dataclass(frozen=True)
class Area:
    n: int
    value: float  # NaN without both classes
    pulls: Floats  # each patient's share of the error, whose squares sum to the variance; NaN if unknown
    df: float
    is_difference: bool = False

    def __sub__(self, other: Area) -> Area:
        """Paired: both must be of the same patients, or of subsets of them."""
        return Area(
            min(self.n, other.n),
            self.value - other.value,
            self.pulls - other.pulls,
            min(self.df, other.df),
            True,
        )

    @property
    def variance(self) -> float:
        return float(self.pulls @ self.pulls)

    @property
    def test(self) -> Student | None:
        return Student(self.value, se, self.df) if (se := math.sqrt(self.variance)) > NEGLIGIBLE else None

    def estimate(self) -> Estimate:
        if math.isnan(self.value):
            return Estimate(self.n, reason="a class has no cases")
        if math.isnan(self.variance):
            return Estimate(self.n, self.value, reason="too few patients for an interval")
        if self.test is None:
            return Estimate(self.n, self.value, reason="no interval, as no case moves it")
        if not self.is_difference and self.df < math.inf:  # as an evaluation has it
            return self.test.bounded(self.n)
        return clipped(self.test.estimate(self.n), -1.0 if self.is_difference else 0.0, 1.0)


def area(truth: NDArray[np.bool_], scores: NDArray[Any], patient: Codes, rows: Codes | None = None) -> Area:
    """Of the given rows, or of all. The method follows from all, so that subsets can be compared."""
    pulls, is_clustered = np.zeros(count(patient)), np.bincount(patient).max(initial=0) > 1
    if rows is not None:
        truth, scores, patient = truth[rows], scores[rows], patient[rows]
    if truth.all() or not truth.any():
        return Area(len(truth), math.nan, pulls + math.nan, math.nan)
    if is_clustered:
        resampled = clustered_auc(truth, scores, patient)
        without = resampled.without if resampled.patients >= MIN_CLUSTERS else resampled.without + math.nan
        pulls[np.unique(patient)] = (without.mean() - without) * math.sqrt(1 - 1 / len(without))
        return Area(len(truth), resampled.value, pulls, resampled.patients - 1)
    placed = placements(truth, scores)
    for group, each in zip((truth, ~truth), placed, strict=True):
        pulls[patient[group]] = (each - each.mean()) / math.sqrt(len(each) * (len(each) - 1) or math.nan)
    return Area(len(truth), float(placed[0].mean()), pulls, math.inf)


def unpaired_test(first: Area, second: Area) -> Student | None:
    """As if the two had no case in common, with Welch's degrees of freedom, as pROC has it."""
    variance = first.variance + second.variance
    if not math.sqrt(variance) > NEGLIGIBLE:
        return None
    df = variance**2 / sum(each.variance**2 / min(each.n - 1, each.df) for each in (first, second))
    return Student(first.value - second.value, math.sqrt(variance), df)
