"""The linear learners. Each takes the setting with the least log loss in the lesson's folds."""

import warnings
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from models.checking.lesson import Fitted, Lesson, log_losses
from models.checking.predictors import Flags, Floats, Indices, Linear, sigmoid

L1_SHARES, NET_COSTS = (0.0, 0.5, 1.0), (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
NGRAM_COSTS = (0.03, 0.3, 3.0, 30.0)
SVM_COSTS = (0.01, 0.1, 1.0, 10.0)
TOLERANCE, TRIAL_TOLERANCE = 1e-3, 5e-3


class _Scaled:
    """Features centred, and with a range of 1, so that an age weighs as a yes or no does."""

    def __init__(self, lesson: Lesson, columns: Indices) -> None:
        chosen = lesson.features[:, columns].astype(np.float64)
        self._width, self._columns, self._mean = lesson.features.shape[1], columns, chosen.mean(axis=0)
        self._range = np.where((spread := np.ptp(chosen, axis=0)) > 0, spread, 1)
        self.features = (chosen - self._mean) / self._range

    def predictor(self, weights: Floats, bias: Floats) -> Linear:
        """For features as they were."""
        unscaled = np.zeros(self._width)
        unscaled[self._columns] = weights / self._range
        return Linear(unscaled, bias - unscaled[self._columns] @ self._mean)


def fit_elastic_net(lesson: Lesson) -> Fitted:
    scaled = _Scaled(lesson, lesson.distinct)
    model, setting = _tuned_logistic(lesson, scaled.features, L1_SHARES, NET_COSTS, "saga")
    return Fitted(scaled.predictor(model.coef_[0], model.intercept_), setting)


def fit_ngrams(lesson: Lesson) -> Fitted:
    model, setting = _tuned_logistic(
        lesson, csr_matrix(lesson.features, dtype=float), (0.0,), NGRAM_COSTS, "lbfgs"
    )
    return Fitted(Linear(model.coef_[0], model.intercept_), setting)


def fit_svm(lesson: Lesson) -> Fitted:
    """Its margins become probabilities by a logistic curve through the held-out ones (Platt scaling)."""
    scaled, labels = _Scaled(lesson, np.arange(lesson.features.shape[1])), lesson.labels

    def plane(rows: Flags, cost: float) -> tuple[Floats, Floats]:
        features = scaled.features[rows]
        machine = SVC(C=cost, kernel="precomputed").fit(features @ features.T, labels[rows])
        return machine.dual_coef_[0] @ features[machine.support_], machine.intercept_

    curves, losses = {}, {}
    for cost in SVM_COSTS:
        margins = np.empty((len(labels), 1))
        for fit, held in lesson.splits():
            weights, bias = plane(fit, cost)
            margins[held, 0] = scaled.features[held] @ weights + bias
        curves[cost] = LogisticRegression(alpha=0.1).fit(margins, labels)
        losses[cost] = log_losses(labels, sigmoid(curves[cost].decision_function(margins))).mean()
    cost = min(losses, key=losses.__getitem__)
    (weights, bias), slope = plane(np.ones_like(labels), cost), curves[cost].coef_.item()
    return Fitted(scaled.predictor(slope * weights, slope * bias + curves[cost].intercept_), f"C {cost:g}")


def _tuned_logistic(
    lesson: Lesson, features: Any, shares: Sequence[float], costs: Sequence[float], solver: str
) -> tuple[Any, str]:
    def fresh(share: float, tolerance: float) -> Any:
        return LogisticRegression(
            l1_ratio=share, solver=solver, tol=tolerance, warm_start=True, random_state=lesson.seed
        )

    losses = dict.fromkeys(product(shares, costs), 0.0)
    # With little penalty, separable reports have no optimum to converge to.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for share, (fit, held) in product(shares, lesson.splits()):
            model = fresh(share, TRIAL_TOLERANCE)
            for cost in costs:  # each starts from the one before
                model.set_params(alpha=1 / cost).fit(features[fit], lesson.labels[fit])
                predicted = sigmoid(features[held] @ model.coef_[0] + model.intercept_)
                losses[share, cost] += log_losses(lesson.labels[held], predicted).sum()
        share, cost = min(losses, key=losses.__getitem__)
        model = fresh(share, TOLERANCE).set_params(alpha=1 / cost).fit(features, lesson.labels)
    return model, f"C {cost:g}" + f", L1 {share:g}" * (len(shares) > 1)
