"""The textbook statistics that rating studies report. The tests take every rating as independent."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from core.stats.intervals import Estimate, bootstrap
from core.stats.rows import Floats, answered, codes, count, midranks, ratio, totals

SHAPIRO_LIMIT = 5000  # Royston's approximation of p holds up to here


@dataclass(frozen=True)
class Test:
    __test__ = False  # not for pytest

    n: int
    statistic: float | None = None
    p: float | None = None
    reason: str | None = None  # why the statistic or its p is missing

    def __str__(self) -> str:
        if self.statistic is None:
            return f"not estimable ({self.reason})"
        p = self.reason if self.p is None else "p < 0.001" if self.p < 0.001 else f"p = {self.p:.3f}"
        return f"{self.statistic:.3f} ({p}, n = {self.n})"


def shapiro_wilk(values: ArrayLike) -> Test:
    (sample,) = answered(values)
    n = len(sample)
    if n < 3:
        return Test(n, reason="there are fewer than three ratings")
    if not np.ptp(sample):
        return Test(n, reason="every rating is the same")
    from scipy import stats  # slow to load, and reader and labelling studies do without

    if n <= SHAPIRO_LIMIT:
        return _test(n, stats.shapiro(sample))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        statistic = float(stats.shapiro(sample).statistic)
    return Test(n, statistic, reason=f"no reliable p above {SHAPIRO_LIMIT} ratings")


def mann_whitney(first: ArrayLike, second: ArrayLike) -> Test:
    """Two-sided. The statistic is the U of `first`."""
    samples = answered(first) + answered(second)
    pooled = np.concatenate(samples)
    if not all(map(len, samples)):
        return Test(len(pooled), reason="an arm has no ratings")
    if not np.ptp(pooled):
        return Test(len(pooled), reason="every rating is the same")
    from scipy import stats

    return _test(len(pooled), stats.mannwhitneyu(*samples))


def _test(n: int, result: Any) -> Test:
    return Test(n, float(result.statistic), float(result.pvalue))


def spearman(x: ArrayLike, y: ArrayLike, clusters: ArrayLike) -> Estimate:
    """The rank correlation, with a bootstrap over the raters in `clusters`."""
    x, y, clusters = answered(x, y, clusters)
    y, x, clusters = answered(y, x, clusters)
    if len(x) < 3:
        return Estimate(len(x), reason="there are fewer than three pairs of ratings")
    x_codes, y_codes, raters = codes(x), codes(y), codes(clusters)
    # Short scales have few distinct pairs of values, however many ratings there are.
    _, firsts, pairs = np.unique(x_codes * count(y_codes) + y_codes, return_index=True, return_inverse=True)
    by_pair, by_x, by_y = (csr_array((np.ones(len(x)), (each, raters))) for each in (pairs, x_codes, y_codes))
    x_of_pair, y_of_pair = x_codes[firsts], y_codes[firsts]

    def correlation(times: NDArray[Any]) -> Floats:
        weights = times.astype(float)
        (x_ranks, x_squares), (y_ranks, y_squares) = _ranks(by_x @ weights), _ranks(by_y @ weights)
        products = np.einsum("pr,pr,pr->r", by_pair @ weights, x_ranks[x_of_pair], y_ranks[y_of_pair])
        scale = np.sqrt(x_squares * y_squares)
        return ratio(products, scale, scale > 0)

    undefined = "every rating on one of the questions is the same"
    return bootstrap(correlation, count(raters), n=len(x), unit="raters", undefined=undefined)


def _ranks(frequencies: Floats) -> tuple[Floats, Floats]:
    """Centred ranks and their sum of squares. The [value, resample] counts spare each resample a sort."""
    ranks = midranks(frequencies) - frequencies.sum(axis=0) / 2
    return ranks, np.einsum("vr,vr,vr->r", frequencies, ranks, ranks)


def coefficient_of_variation(values: ArrayLike, clusters: ArrayLike) -> Estimate:
    """The sample standard deviation over the mean, with a bootstrap over the raters in `clusters`."""
    sample, clusters = answered(values, clusters)
    if len(sample) < 2:
        return Estimate(len(sample), reason="there are fewer than two ratings")
    if not np.ptp(sample):
        return Estimate(len(sample), reason="every rating is the same")
    raters = codes(clusters)
    moments = np.array([totals(raters, sample**power) for power in range(3)])

    def variation(times: NDArray[Any]) -> Floats:
        n, total, squares = moments @ times
        return ratio(np.sqrt(np.maximum(0, squares - total**2 / n) / (n - 1)) * n, total, total > 0)

    undefined = "the mean is not above zero"
    return bootstrap(variation, count(raters), n=len(sample), unit="raters", undefined=undefined)


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Holm's adjusted p-values. A test that could not be made stays None and does not count."""
    made = sorted(p for p in ps if p is not None)
    stepped = accumulate((min(1.0, p * (len(made) - rank)) for rank, p in enumerate(made)), max)
    adjusted = dict(zip(made, stepped, strict=True))
    return [None if p is None else adjusted[p] for p in ps]
