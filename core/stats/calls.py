"""How good a classifier's calls and probabilities are, with patients as the unit of sampling."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.stats.intervals import Estimate, proportion
from core.stats.jackknife import mean
from core.stats.rows import Floats

type Flags = NDArray[np.bool_]


class Bin(NamedTuple):
    predicted: float
    observed: Estimate


def share_among(hits: Flags, among: Flags, patients: NDArray[Any]) -> Estimate:
    return proportion(hits[among], patients[among])


def f1(truth: Flags, called: Flags, patients: NDArray[Any]) -> Estimate:
    """F1 rises with the share of hits among the cases that are true or called, so it takes that interval."""
    share = share_among(truth & called, truth | called, patients)
    value, low, high = (
        None if part is None else 2 * part / (1 + part) for part in (share.value, share.low, share.high)
    )
    return replace(share, value=value, low=low, high=high)


def brier(truth: Flags, probabilities: Floats, patients: NDArray[Any]) -> Estimate:
    return mean((probabilities - truth) ** 2, patients).bounded()


def calibration(truth: Flags, probabilities: Floats, patients: NDArray[Any], bins: int) -> list[Bin]:
    """In bins of equal width, without the empty ones."""
    place = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], probabilities)
    return [
        Bin(float(probabilities[place == each].mean()), share_among(truth, place == each, patients))
        for each in np.unique(place)
    ]
