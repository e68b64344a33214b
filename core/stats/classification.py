"""How well scores separate two classes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def auc(truth: NDArray[np.bool_], scores: NDArray[Any]) -> float:
    """The chance that a positive outscores a negative, a tie counting half. NaN with one class."""
    positives, negatives = scores[truth], np.sort(scores[~truth])
    if not len(positives) or not len(negatives):
        return math.nan
    beaten = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(beaten.mean() / 2 / len(negatives))


def youden_threshold(truth: NDArray[np.bool_], scores: NDArray[Any]) -> float:
    """The cut that maximises sensitivity plus specificity, midway between two scores."""
    distinct = np.unique(scores)
    cuts = (distinct[:-1] + distinct[1:]) / 2 if len(distinct) > 1 else distinct
    missed, cleared = (
        np.searchsorted(np.sort(scores[group]), cuts) / group.sum() for group in (truth, ~truth)
    )
    return float(cuts[np.argmax(cleared - missed)])
