"""Figures with their 95% interval and their n. Patients are the unit, as one patient's cases are alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
MIN_CLUSTERS = 5
Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    n: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None  # why the value or its interval is missing

    def __str__(self) -> str:
        if self.value is None:
            return f"not estimable ({self.reason})"
        interval = f"95% CI {self.low:.3f} to {self.high:.3f}" if self.reason is None else self.reason
        return f"{self.value:.3f} ({interval}, n = {self.n})"


def clustered_estimate(
    statistic: Callable[[NDArray[np.intp]], float], clusters: NDArray[Any], *, seed: int = 0
) -> Estimate:
    """A percentile bootstrap over whole clusters. `statistic` takes row numbers and may give NaN."""
    n = len(clusters)
    value = statistic(np.arange(n)) if n else math.nan
    if math.isnan(value):
        return Estimate(n, reason="a class has no cases")
    names, cluster_of_row = np.unique(clusters, return_inverse=True)
    if len(names) < MIN_CLUSTERS:
        return Estimate(n, value, reason="too few patients for an interval")
    random = np.random.default_rng(seed)
    draws = (random.multinomial(len(names), np.full(len(names), 1 / len(names))) for _ in range(RESAMPLES))
    resampled = [statistic(np.repeat(np.arange(n), times[cluster_of_row])) for times in draws]
    low, high = np.nanquantile(resampled, (0.025, 0.975))
    if low == high:
        return Estimate(n, value, reason="no interval, as every resample gives this value")
    return Estimate(n, value, float(low), float(high))


def proportion(hits: NDArray[np.bool_], clusters: NDArray[Any]) -> Estimate:
    """Wilson's interval on the number of independent cases that the clustered ones are worth."""
    n = len(hits)
    if not n:
        return Estimate(0, reason="no such cases")
    share = float(hits.mean())
    residuals = np.bincount(np.unique(clusters, return_inverse=True)[1], weights=hits - share)
    variance = float(residuals @ residuals) / n**2
    worth = min(n, share * (1 - share) / variance) if variance > 0 else len(residuals)
    centre = (share + Z**2 / (2 * worth)) / (1 + Z**2 / worth)
    reach = Z * math.sqrt(share * (1 - share) / worth + Z**2 / (4 * worth**2)) / (1 + Z**2 / worth)
    return Estimate(n, share, max(0.0, centre - reach), min(1.0, centre + reach))
