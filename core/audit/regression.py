"""The one logistic regression that the audit fits."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.stats.calls import Flags
from core.stats.rows import Floats


@dataclass(frozen=True)
class LogOdds:
    weights: Floats
    intercept: float

    def __call__(self, design: Floats) -> Floats:
        return np.asarray(design @ self.weights + self.intercept)


def logistic(design: Floats, outcome: Flags) -> LogOdds:
    """With a unit ridge penalty, which keeps a rare or a redundant level harmless."""
    if outcome.all() or not outcome.any():
        return LogOdds(np.zeros(design.shape[1]), 0.0)
    fitted = LogisticRegression(solver="newton-cholesky").fit(design, outcome)
    return LogOdds(fitted.coef_[0], float(fitted.intercept_[0]))
