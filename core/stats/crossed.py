"""The means of a study's arms, and their uncertainty when both raters and cases are samples.

The variance extends Obuchowski and Rockette's to incomplete designs: the variance between raters, plus the
covariance of different raters on one case when that is positive. Both parts are sandwich estimates, so they
assume neither normal ratings, nor equal variances, nor that raters and cases react alike to the arms.
"""

import math

import numpy as np

from core.stats.rows import Codes, Floats, codes, count, totals
from core.stats.student import Student

MAX_VARIANCE_RATIO = 1e4  # keeps the weights finite when a rater never varies


class ArmMeans:
    """Arms, raters and cases are codes, and each arm needs two raters and two cases for an interval.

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
        by_rater, rater_df = self._corrected_weights(self._raters, contrast)
        rater_variance = _sum_of_squares(self._raters, by_rater * self._residuals)

        by_case, case_df = self._corrected_weights(self._cases, contrast)
        scores = by_case * (self._residuals - self._leniency())
        cells = codes(self._raters * count(self._cases) + self._cases)
        case_variance = _sum_of_squares(self._cases, scores)
        # A rater's own share of the cases' variance is in neither part where all rate the same cases.
        covariance = max(0, case_variance - _sum_of_squares(cells, scores)) * (1 + 1 / rater_df)

        variance = rater_variance + covariance
        instability = rater_variance**2 / rater_df + covariance**2 / case_df
        df = variance**2 / instability if instability else rater_df
        self.parts = rater_variance, covariance, case_variance, rater_df, case_df
        return Student(float(self.means @ contrast), math.sqrt(variance), df)

    def _adjusted_weights(self, residuals: Floats) -> Floats:
        ratio = _variance_ratio(self._raters, residuals)
        shrinkage = ratio / (1 + ratio * np.bincount(self._raters))
        predicted = np.column_stack([shrinkage * totals(self._raters, arm) for arm in self._design.T])
        whitened = self._design - predicted[self._raters]
        return np.asarray(whitened @ np.linalg.inv(self._design.T @ whitened))

    def _leniency(self) -> Floats:
        """Each row's rater effect, predicted from the rater's other rows so as to leave its case's alone."""
        ratio = _variance_ratio(self._cases, self._residuals)
        case_effects = totals(self._cases, self._residuals) * ratio / (1 + ratio * np.bincount(self._cases))
        rest = self._residuals - case_effects[self._cases]
        ratio = _variance_ratio(self._raters, rest)
        others = totals(self._raters, rest)[self._raters] - rest
        return np.asarray(others * ratio / (1 + ratio * (np.bincount(self._raters)[self._raters] - 1)))

    def _corrected_weights(self, clusters: Codes, contrast: Floats) -> tuple[Floats, float]:
        """Each row's weight, raised for its cluster's leverage (Kauermann and Carroll), and the df."""
        leverage = np.array([[totals(clusters, w * arm) for arm in self._design.T] for w in self._weights.T])
        leverage = leverage.transpose(2, 0, 1)
        corrected = contrast @ _inverse_root(np.eye(len(contrast)) - leverage)
        # Satterthwaite's df if the clusters differed only in their effect on each arm, the worst case.
        shares = ((contrast @ leverage) ** 2).sum(axis=1)
        own = leverage.diagonal(axis1=1, axis2=2).max(axis=1)
        df = shares.sum() ** 2 / (shares**2 / np.maximum(1 - own, 0.01)).sum()
        return (corrected[clusters] * self._weights).sum(axis=1), max(1.0, float(df))


def _inverse_root(matrices: Floats) -> Floats:
    """Of a stack of 1 x 1 or 2 x 2 matrices, the latter by Cayley-Hamilton."""
    if matrices.shape[1] == 1:
        return matrices**-0.5
    (a, b), (c, d) = matrices.transpose(1, 2, 0)
    root = np.sqrt(np.maximum(a * d - b * c, 1e-4))
    scale = root * np.sqrt(np.maximum(a + d, 0) + 2 * root)
    return np.asarray(np.array([[d + root, -b], [-c, a + root]]) / scale).transpose(2, 0, 1)


def _sum_of_squares(clusters: Codes, scores: Floats) -> float:
    sums = totals(clusters, scores)
    return float(sums @ sums)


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
