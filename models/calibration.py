"""From logits to probabilities that mean what they say (Platt scaling)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

PRIOR = 2.0  # keeps a small, separable validation set from making the model certain


class Calibration(BaseModel, frozen=True):
    scale: float = 1
    shift: float = 0  # of every class against the first

    def probabilities(self, logits: NDArray[Any]) -> NDArray[np.float64]:
        """Over the first axis."""
        scaled = self.scale * logits.astype(np.float64)
        scaled[1:] += self.shift
        odds = np.exp(scaled - scaled.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0))


def fit_calibration(
    logits: NDArray[Any], labels: NDArray[Any], *, shift: bool = True
) -> tuple[Calibration, float]:
    """For logits as (cases, classes). Also gives the mean loss that is left."""
    from scipy.optimize import minimize

    def calibration(point: NDArray[Any]) -> Calibration:
        return Calibration(scale=np.exp(point[0]), shift=point[1] * shift)

    def loss(point: NDArray[Any]) -> float:
        right = calibration(point).probabilities(logits.T)[labels, np.arange(len(labels))]
        return float(-np.log(right + 1e-300).sum() + PRIOR * point[0] ** 2 + point[1] ** 2 / PRIOR)

    best = minimize(loss, np.zeros(2), bounds=[(-5, 5), (-20, 20)])
    return calibration(best.x), float(best.fun) / len(labels)
