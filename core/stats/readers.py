"""Diagnostic accuracy of readers: ROC curves, and the Obuchowski-Rockette test with Hillis's df."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import fdtrc

from core.stats.areas import area
from core.stats.classification import placements
from core.stats.intervals import Estimate, clipped
from core.stats.rows import Floats, answered, codes, totals
from core.stats.student import ALPHA, NEGLIGIBLE, Student

type Figure = Literal["auc", "sensitivity", "specificity"]

NO_CLASS = "a class has no cases"
ONE_CASE = "a class has only one case"
NO_VARIATION = "the result is the same for every reader and case"


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    se: float | None = None
    p: float | None = None
    low90: float | None = None
    high90: float | None = None


@dataclass(frozen=True)
class ReaderStudy:
    by_reader: Floats | None  # [treatment, reader]
    by_treatment: list[Estimate]
    differences: dict[tuple[int, int], Difference] = field(default_factory=dict)  # (i, j) is j minus i
    f: float | None = None
    df1: float | None = None
    df2: float | None = None
    p: float | None = None
    var_error: float | None = None
    cov1: float | None = None  # one reader, two treatments
    cov2: float | None = None  # two readers, one treatment
    cov3: float | None = None  # two readers, two treatments
    reason: str | None = None  # why there is no test


def roc_curve(truth: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """False and true positive rates at every threshold, from (0, 0) to (1, 1). Empty with one class."""
    scores, truth = answered(scores, np.asarray(truth, bool))
    if truth.all() or not truth.any():
        return np.empty(0), np.empty(0)
    thresholds = codes(-scores)
    false_alarms, hits = (
        np.append(0.0, totals(thresholds, group).cumsum()) / group.sum() for group in (~truth, truth)
    )
    return false_alarms, hits


def reader_auc(truth: ArrayLike, scores: ArrayLike) -> Estimate:
    """With DeLong's interval."""
    scores, truth = answered(scores, np.asarray(truth, bool))
    n = len(truth)
    if truth.all() or not truth.any():
        return Estimate(n, reason=NO_CLASS)
    if not np.ptp(scores):
        return Estimate(n, reason="every rating is the same")
    found = area(truth, scores, np.arange(n))
    if math.isnan(found.variance):
        return Estimate(n, found.value, reason=f"no interval, as {ONE_CASE}")
    if found.test is None:
        return Estimate(n, found.value, reason="no interval, as the classes do not overlap")
    return found.estimate()


def obuchowski_rockette(ratings: ArrayLike, truth: ArrayLike, *, figure: Figure = "auc") -> ReaderStudy:
    """Readers and cases are both random. `ratings` is [treatment, reader, case], and must be complete.

    For sensitivity and specificity the ratings are calls, 1 for positive, and n counts that class alone.
    """
    scores, positive = np.asarray(ratings, float), np.asarray(truth, bool)
    treatments = len(scores)
    groups = {"auc": (positive, ~positive), "sensitivity": (positive,), "specificity": (~positive,)}[figure]
    n = sum(int(group.sum()) for group in groups)
    if not scores.size:
        return _untested(treatments, n, None, "there are no ratings")
    if not all(group.any() for group in groups):
        return _untested(treatments, n, None, NO_CLASS)
    if not np.isfinite(scores).all():
        return _untested(treatments, n, None, "not every reader read every case in every treatment")
    if figure == "auc" and not np.ptp(scores):
        return _untested(treatments, n, None, "every rating is the same")

    classes = _case_scores(scores, positive, figure)
    by_reader = classes[0].mean(axis=2)
    if by_reader.shape[1] < 2:
        return _untested(treatments, n, by_reader, "there is only one reader")
    if min(group.sum() for group in groups) < 2:
        return _untested(treatments, n, by_reader, ONE_CASE)
    # Leaving a case out moves a figure by that case's distance from it, over the rest of its class.
    shifts = np.concatenate([(by_reader[..., None] - part) / (part.shape[2] - 1) for part in classes], axis=2)
    return _analysed(by_reader, shifts * math.sqrt((n - 1) / n))


def _case_scores(scores: Floats, truth: NDArray[np.bool_], figure: Figure) -> list[Floats]:
    """For each class that counts, [treatment, reader, case] scores whose mean over cases is the figure."""
    if figure == "sensitivity":
        return [scores[..., truth]]
    if figure == "specificity":
        return [1 - scores[..., ~truth]]
    readings = [placements(truth, reading) for reading in scores.reshape(-1, len(truth))]
    return [np.reshape(part, (*scores.shape[:2], -1)) for part in zip(*readings, strict=True)]


def _untested(treatments: int, n: int, by_reader: Floats | None, reason: str) -> ReaderStudy:
    pairs = combinations(range(treatments), 2)
    if by_reader is None:
        missing = Estimate(n, reason=reason)
        return ReaderStudy(
            None, [missing] * treatments, dict.fromkeys(pairs, Difference(missing)), reason=reason
        )
    means, why = by_reader.mean(axis=1).tolist(), f"no interval, as {reason}"
    return ReaderStudy(
        by_reader,
        [Estimate(n, mean, reason=why) for mean in means],
        {(i, j): Difference(Estimate(n, means[j] - means[i], reason=why)) for i, j in pairs},
        reason=reason,
    )


def _analysed(by_reader: Floats, shifts: Floats) -> ReaderStudy:
    """`shifts` is [treatment, reader, case], scaled so that its inner products are jackknife covariances."""
    treatments, readers, n = shifts.shape
    by_treatment = [_one_treatment(*reading) for reading in zip(by_reader, shifts, strict=True)]
    if treatments < 2:
        return ReaderStudy(by_reader, by_treatment, reason="there is only one treatment")

    same, same_reader, same_treatment, every = (
        float((shifts.sum(axis=axes) ** 2).sum()) / by_reader.size for axes in ((), 0, 1, (0, 1))
    )
    cov1 = (same_reader - same) / (treatments - 1)
    cov2 = (same_treatment - same) / (readers - 1)
    cov3 = (every - same_reader - same_treatment + same) / ((treatments - 1) * (readers - 1))
    means, df1 = by_reader.mean(axis=1), treatments - 1
    interaction = by_reader - means[:, None] - by_reader.mean(axis=0) + by_reader.mean()
    error, df2 = _hillis(float((interaction**2).sum()), df1 * (readers - 1), readers * (cov2 - cov3), n)
    se = math.sqrt(2 * error / readers)
    if se < NEGLIGIBLE:
        reason = "the difference is the same for every reader and case"
        return replace(_untested(treatments, n, by_reader, reason), by_treatment=by_treatment)

    differences = {}
    for i, j in combinations(range(treatments), 2):
        found = Student(float(means[j] - means[i]), se, df2)
        differences[i, j] = Difference(found.estimate(n), se, found.p, *found.interval(1 - 2 * ALPHA))
    f = readers * float(means.var(ddof=1)) / error
    p = float(fdtrc(df1, df2, f))
    return ReaderStudy(by_reader, by_treatment, differences, f, df1, df2, p, same, cov1, cov2, cov3)


def _one_treatment(figures: Floats, shifts: Floats) -> Estimate:
    """From this treatment's readings alone."""
    (readers, n), mean = shifts.shape, float(figures.mean())
    shared = float((shifts.sum(axis=0) ** 2).sum() - (shifts**2).sum()) / (readers - 1)
    error, df = _hillis(float(((figures - mean) ** 2).sum()), readers - 1, shared, n)
    se = math.sqrt(error / readers)
    if se < NEGLIGIBLE:
        return Estimate(n, mean, reason=f"no interval, as {NO_VARIATION}")
    return clipped(Student(mean, se, df).estimate(n), 0.0, 1.0)


def _hillis(squares: float, df: int, from_cases: float, cases: int) -> tuple[float, float]:
    """The error term and its degrees of freedom (Hillis 2007)."""
    from_readers = squares / df
    error = from_readers + max(from_cases, 0)
    if from_readers < NEGLIGIBLE**2:  # Hillis's df would be infinite, though the cases are a sample
        return error, cases - 1
    return error, df * (error / from_readers) ** 2
