"""Intervals from resamples that each leave one patient out, which take one pass over the cases."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.intervals import MIN_CLUSTERS, Estimate, clipped
from core.stats.rows import Floats, codes, ratio, totals
from core.stats.student import NEGLIGIBLE, Student

NO_CASES = "no such cases"


@dataclass(frozen=True)
class Jackknife:
    n: int
    value: float  # NaN where there is none
    without: Floats  # the value without each patient in turn
    patients: int  # those who limit the precision, such as the rarer class's
    undefined: str = NO_CASES

    def __sub__(self, other: Jackknife) -> Jackknife:
        """Both must come from the same rows."""
        return replace(self, value=self.value - other.value, without=self.without - other.without)

    def estimate(self) -> Estimate:
        if math.isnan(self.value):
            return Estimate(self.n, reason=self.undefined)
        if self.patients < MIN_CLUSTERS or np.isnan(self.without).any():
            return Estimate(self.n, self.value, reason="too few patients for an interval")
        if self._se < NEGLIGIBLE:
            return Estimate(self.n, self.value, reason="no interval, as every resample gives this value")
        return Student(self.value, self._se, self.patients - 1).estimate(self.n)

    def bounded(self) -> Estimate:
        plain = self.estimate()
        return (
            plain if plain.low is None else Student(self.value, self._se, self.patients - 1).bounded(self.n)
        )

    @property
    def _se(self) -> float:
        return math.sqrt((len(self.without) - 1) * self.without.var())


def mean(values: NDArray[Any], patients: NDArray[Any]) -> Jackknife:
    if not len(values):
        return Jackknife(0, math.nan, np.empty(0), 0)
    patient = codes(patients)
    others = len(values) - np.bincount(patient)
    without = ratio(values.sum() - totals(patient, values), others, others > 0)
    return Jackknife(len(values), float(values.mean()), without, len(others))


def share_difference(first: NDArray[np.bool_], second: NDArray[np.bool_], patients: NDArray[Any]) -> Estimate:
    """The second share less the first, of the same cases.

    The interval adds a patient who favours each (Bonett and Price 2012), or a few would seem decisive.
    """
    changes, patient = second.astype(float) - first, codes(patients)
    observed = mean(changes, patient)
    if observed.patients < MIN_CLUSTERS:
        return observed.estimate()
    padded = mean(np.append(changes, (-1, 1)), np.append(patient, (-1, -2))).estimate()
    return clipped(replace(padded, n=observed.n, value=observed.value), -1.0, 1.0)
