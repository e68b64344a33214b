"""How well scores separate two classes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def share_beaten(scores: NDArray[Any], rivals: NDArray[Any]) -> NDArray[np.float64]:
    """For each score, the share of the rivals below it, a tie counting half."""
    rivals = np.sort(rivals)
    beaten = np.searchsorted(rivals, scores, "left") + np.searchsorted(rivals, scores, "right")
    return np.asarray(beaten / (2 * len(rivals)))


def placements(
    truth: NDArray[np.bool_], scores: NDArray[Any]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each positive and each negative, the share of the other class it is rightly ranked against."""
    return share_beaten(scores[truth], scores[~truth]), 1 - share_beaten(scores[~truth], scores[truth])


def auc(truth: NDArray[np.bool_], scores: NDArray[Any]) -> float:
    """The chance that a positive outscores a negative, a tie counting half. NaN with one class."""
    if truth.all() or not truth.any():
        return math.nan
    return float(share_beaten(scores[truth], scores[~truth]).mean())


def youden_threshold(truth: NDArray[np.bool_], scores: NDArray[Any]) -> float:
    """The cut that maximises sensitivity plus specificity, midway between two scores."""
    distinct = np.unique(scores)
    cuts = (distinct[:-1] + distinct[1:]) / 2 if len(distinct) > 1 else distinct
    missed, cleared = (
        np.searchsorted(np.sort(scores[group]), cuts) / group.sum() for group in (truth, ~truth)
    )
    return float(cuts[np.argmax(cleared - missed)])
