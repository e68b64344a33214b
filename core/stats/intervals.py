"""Figures with their 95% interval and their n. Clusters, such as patients, are the unit of sampling."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
MIN_CLUSTERS = 5
# With this much data the resamples are usually normal, and then a tenth as many give their spread.
NORMAL_FROM_N, NORMAL_FROM_CLUSTERS, NORMAL_RESAMPLES = 2000, 50, 200
MAX_SKEWNESS = 0.45
MAX_BATCH, MAX_BATCH_CELLS = 50, 200_000  # resamples that are worked out at once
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


def bootstrap(
    statistic: Callable[[NDArray[np.int64]], NDArray[Any]],
    clusters: int,
    *,
    n: int,
    unit: str,
    undefined: str,
    seed: int = 0,
    debias: bool = False,
) -> Estimate:
    """A percentile bootstrap. `statistic` takes [cluster, resample] counts of draws, and may give NaNs.

    `debias` is for a statistic whose bias rivals its standard error: the resamples carry that bias twice.
    """
    value = float(statistic(np.ones((clusters, 1), np.int64))[0]) if clusters else math.nan
    if math.isnan(value):
        return Estimate(n, reason=undefined)
    if clusters < MIN_CLUSTERS:
        return Estimate(n, value, reason=f"too few {unit} for an interval")
    random = np.random.default_rng(seed)
    batch = max(1, min(MAX_BATCH, MAX_BATCH_CELLS // max(n, clusters)))

    def resample(times: int) -> list[float]:
        sizes = (min(batch, times - done) for done in range(0, times, batch))
        return [each for size in sizes for each in statistic(_draws(random, clusters, size))]

    resampled = resample(NORMAL_RESAMPLES)
    if n >= NORMAL_FROM_N and clusters >= NORMAL_FROM_CLUSTERS and _looks_normal(resampled):
        low, high = np.mean(resampled) + np.array([-Z, Z]) * np.std(resampled, ddof=1)
    else:
        resampled += resample(RESAMPLES - NORMAL_RESAMPLES)
        low, high = np.nanquantile(resampled, (0.025, 0.975))
    if math.isclose(low, high, abs_tol=1e-12):
        return Estimate(n, value, reason="no interval, as every resample gives this value")
    if debias:
        shift = 2 * (value - np.nanmean(resampled))
        low, high = min(low + shift, value), max(high + shift, value)
    return Estimate(n, value, float(low), float(high))


def _draws(random: np.random.Generator, clusters: int, resamples: int) -> NDArray[np.int64]:
    """How often each cluster is in each resample. Counting picks is several times faster than multinomial."""
    cells = random.integers(clusters, size=(resamples, clusters)) * resamples + np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(clusters, resamples)


def _looks_normal(resampled: list[float]) -> bool:
    """Not so near a limit, or with a rare class, where they are skewed or undefined."""
    deviations = np.array(resampled) - np.mean(resampled)
    return bool(abs(np.mean(deviations**3)) < MAX_SKEWNESS * np.mean(deviations**2) ** 1.5)


def clustered_estimate(
    statistic: Callable[[NDArray[np.intp]], float], clusters: NDArray[Any], *, seed: int = 0
) -> Estimate:
    """A percentile bootstrap over whole patients. `statistic` takes row numbers and may give NaN."""
    names, cluster_of_row = np.unique(clusters, return_inverse=True)
    rows = np.arange(len(clusters))
    return bootstrap(
        lambda times: np.array([statistic(np.repeat(rows, each[cluster_of_row])) for each in times.T]),
        len(names),
        n=len(rows),
        unit="patients",
        undefined="a class has no cases",
        seed=seed,
    )


def wilson(share: float, worth: float, quantile: float = Z) -> tuple[float, float]:
    """Wilson's interval for a share that is worth this many independent observations."""
    pull = quantile**2 / worth
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def proportion(hits: NDArray[np.bool_], clusters: NDArray[Any]) -> Estimate:
    """Wilson's interval on the number of independent cases that the clustered ones are worth."""
    n = len(hits)
    if not n:
        return Estimate(0, reason="no such cases")
    share = float(hits.mean())
    residuals = np.bincount(np.unique(clusters, return_inverse=True)[1], weights=hits - share)
    variance = float(residuals @ residuals) / n**2
    worth = min(n, share * (1 - share) / variance) if variance > 0 else len(residuals)
    return Estimate(n, share, *wilson(share, worth))


def clipped(estimate: Estimate, low: float, high: float) -> Estimate:
    """The estimate with its interval kept on the scale."""
    if estimate.low is None or estimate.high is None:
        return estimate
    return replace(estimate, low=max(low, estimate.low), high=min(high, estimate.high))
