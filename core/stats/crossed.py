"""The means of a study's arms, and their uncertainty when both raters and cases are samples.

The variance extends Obuchowski and Rockette's to incomplete designs: the variance between raters, plus the
covariance of different raters on one case. Both parts are sandwich estimates, so they assume neither normal
ratings, nor equal variances, nor that raters and cases react alike to the arms.
"""

import math
from functools import cached_property

import numpy as np

from core.stats.rows import Codes, Floats, codes, count, totals
from core.stats.student import Student

MAX_VARIANCE_RATIO = 1e4  # keeps the weights finite when a rater never varies
# A case in both arms makes the covariance negative, but so does chance. With these df or fewer it counts as
# zero, as in Hillis's rule; with more it may take away up to this share. Both were set by simulation.
FEW_DF = 10
MAX_CREDIT = 0.5


class ArmMeans:
    """Arms, raters and cases are codes. A contrast needs two raters and two cases in each of one or two arms.

    With `adjust`, the means are those of generalised least squares with a random intercept for each rater.
    """

    def __init__(self, values: Floats, arms: Codes, raters: Codes, cases: Codes, *, adjust: bool) -> None:
        self._design = np.eye(count(arms))[arms]
        self._raters, self._cases = raters, cases
        self._weights = self._design / self._design.sum(axis=0)
        # Twice, as the plain means' residuals understate how raters differ where their mix of arms does.
        for _ in range(2 if adjust else 0):
            self._weights = self._adjusted_weights(values - (values @ self._weights)[arms])
        self.means: Floats = values @ self._weights
        self._residuals = values - self.means[arms]

    def contrast(self, *coefficients: float) -> Student:
        contrast = np.array(coefficients, float)
        from_raters, from_cases, from_cells = (
            max(0.0, float(contrast @ part @ contrast)) for part in self._sandwiches
        )
        rater_df, case_df = self._by_rater.df(contrast), self._by_case.df(contrast)
        fewest = min(rater_df, case_df)

        # What the cases do to all raters alike leaves no trace between raters, so each one's part is added.
        loads = contrast @ self._by_rater.leverage / np.sqrt(self._by_rater.rest)[:, None]
        own_parts = float((loads @ (self._sandwiches[1] - self._sandwiches[2]) * loads).sum())
        credit = MAX_CREDIT * max(0, 1 - FEW_DF / fewest) * from_raters
        covariance = max(from_cases - from_cells + own_parts, -credit)
        variance = from_raters + covariance

        instability = from_raters**2 / rater_df + (covariance > 0) * min(from_cases, variance) ** 2 / case_df
        df = max(fewest, variance**2 / instability) if instability else fewest
        return Student(float(self.means @ contrast), math.sqrt(variance), df)

    @cached_property
    def _by_rater(self) -> Clustering:
        return Clustering(self._raters, self._weights, self._design)

    @cached_property
    def _by_case(self) -> Clustering:
        return Clustering(self._cases, self._weights, self._design)

    @cached_property
    def _sandwiches(self) -> tuple[Floats, Floats, Floats]:
        """The covariance of the means, clustered on raters, on cases, and on a rater's ratings of a case."""
        rater_scores = self._by_rater.weights * self._residuals[:, None]
        case_scores = self._by_case.weights * (self._residuals - self._leniency())[:, None]
        cells = codes(self._raters * count(self._cases) + self._cases)
        return (
            _sandwich(self._raters, rater_scores),
            _sandwich(self._cases, case_scores),
            _sandwich(cells, case_scores),
        )

    def _adjusted_weights(self, residuals: Floats) -> Floats:
        ratio = _variance_ratio(self._raters, residuals)
        shrinkage = ratio / (1 + ratio * np.bincount(self._raters))
        whitened = self._design - (shrinkage[:, None] * _sums(self._raters, self._design))[self._raters]
        return np.asarray(whitened @ np.linalg.inv(self._design.T @ whitened))

    def _leniency(self) -> Floats:
        """Each row's rater effect, which only adds noise to the covariance on a case.

        It is predicted from the rater's other rows, so that it takes nothing of this case's effect with it.
        """
        ratio = _variance_ratio(self._cases, self._residuals)
        case_effects = totals(self._cases, self._residuals) * ratio / (1 + ratio * np.bincount(self._cases))
        rest = self._residuals - case_effects[self._cases]
        ratio = _variance_ratio(self._raters, rest)
        others = totals(self._raters, rest)[self._raters] - rest
        return np.asarray(others * ratio / (1 + ratio * (np.bincount(self._raters)[self._raters] - 1)))


class Clustering:
    """Small-sample corrections: a cluster pulls the means towards itself, which shrinks its residuals."""

    def __init__(self, clusters: Codes, weights: Floats, design: Floats) -> None:
        # [cluster, mean, arm]: the weight in each mean of the cluster's rows in each arm
        self.leverage = np.stack([_sums(clusters, weights * arm[:, None]) for arm in design.T], axis=2)
        self.rest = np.maximum(1 - self.leverage.diagonal(axis1=1, axis2=2).max(axis=1), 0.01)
        correction = _inverse_root(np.eye(design.shape[1]) - self.leverage)  # Kauermann and Carroll's
        self.weights: Floats = np.einsum("nij,nj->ni", correction[clusters], weights)

    def df(self, contrast: Floats) -> float:
        """Satterthwaite's, were all variation in how the clusters take to each arm."""
        shares = ((contrast @ self.leverage) ** 2).sum(axis=1)
        return max(1.0, float(shares.sum() ** 2 / (shares**2 / self.rest).sum()))


def _inverse_root(matrices: Floats) -> Floats:
    """Of a stack of 1 x 1 or 2 x 2 matrices, the latter by Cayley-Hamilton."""
    if matrices.shape[1] == 1:
        return matrices**-0.5
    (a, b), (c, d) = matrices.transpose(1, 2, 0)
    root = np.sqrt(np.maximum(a * d - b * c, 1e-4))
    scale = root * np.sqrt(np.maximum(a + d, 0) + 2 * root)
    return np.asarray(np.array([[d + root, -b], [-c, a + root]]) / scale).transpose(2, 0, 1)


def _sums(clusters: Codes, columns: Floats) -> Floats:
    return np.column_stack([totals(clusters, column) for column in columns.T])


def _sandwich(clusters: Codes, scores: Floats) -> Floats:
    sums = _sums(clusters, scores)
    return sums.T @ sums


def _variance_ratio(clusters: Codes, residuals: Floats) -> float:
    """The variance between clusters over that within, by one-way analysis of variance."""
    sizes, n = np.bincount(clusters), len(clusters)
    if not 1 < len(sizes) < n:
        return 0.0
    means = totals(clusters, residuals) / sizes
    within = ((residuals - means[clusters]) ** 2).sum() / (n - len(sizes))
    between = sizes @ (means - residuals.mean()) ** 2 / (len(sizes) - 1)
    variance = (between - within) * (len(sizes) - 1) / (n - sizes @ sizes / n)
    return float(variance / max(within, variance / MAX_VARIANCE_RATIO)) if variance > 0 else 0.0
