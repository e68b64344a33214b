"""Thresholds for a stated sensitivity."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROUNDING = 1e-4  # how far a score may move between runtimes and still be reached


def sensitive_threshold(positives: NDArray[Any], sensitivity: float) -> float:
    """The highest cut that at least this share of the positives' scores reach."""
    needed = max(1, math.ceil(round(sensitivity * len(positives), 9)))
    return float(np.sort(positives)[-needed]) * (1 - ROUNDING)
