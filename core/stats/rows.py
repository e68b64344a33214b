"""Parallel columns of answers, made ready for arithmetic."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Codes = NDArray[np.intp]


def answered(values: ArrayLike, *columns: ArrayLike) -> tuple[NDArray[Any], ...]:
    """The values as floats, and the other columns, without the rows whose value is missing."""
    numbers = np.asarray(values, float)
    present = np.isfinite(numbers)
    return numbers[present], *(np.asarray(column)[present] for column in columns)


def codes(labels: ArrayLike) -> Codes:
    """0, 1, 2... in place of the distinct labels, in their order."""
    return np.unique(np.asarray(labels), return_inverse=True)[1]


def count(coded: Codes) -> int:
    return int(coded.max(initial=-1)) + 1


def totals(coded: Codes, values: NDArray[Any]) -> Floats:
    return np.asarray(np.bincount(coded, weights=values), float)


def midranks(frequencies: NDArray[Any]) -> Floats:
    """The shared rank of each distinct value, less one half, from how often each occurs."""
    return np.asarray(np.cumsum(frequencies, axis=0) - frequencies / 2)


def ratio(above: NDArray[Any], below: NDArray[Any], defined: NDArray[np.bool_]) -> Floats:
    """NaN where it is not defined."""
    return np.asarray(above / np.where(defined, below, np.nan))
