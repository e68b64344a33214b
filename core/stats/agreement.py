"""Agreement between raters. A table is units x raters, with NaN where a rater skipped a unit.

Units with fewer than two ratings are left out. Intervals are bootstraps over units, for these raters.
"""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from core.stats.intervals import Estimate, bootstrap, clipped
from core.stats.rows import Codes, Floats, codes, count, midranks

Level = Literal["nominal", "ordinal", "interval", "ratio"]

MIN_SHARED_UNITS = 10  # on fewer, a pair's kappa is pulled far towards zero: on one it is zero or undefined
NO_OVERLAP = "fewer than two units have two or more ratings"


def cohen_kappa(first: ArrayLike, second: ArrayLike) -> Estimate:
    return light_kappa(np.column_stack([np.asarray(first, float), np.asarray(second, float)]))


def light_kappa(table: ArrayLike) -> Estimate:
    """The mean of Cohen's kappa over the pairs of raters who share ten units, or all units if fewer."""
    ratings = _overlapping(table)
    n = len(ratings)
    if n < 2:
        return Estimate(n, reason=NO_OVERLAP)
    rated, needed = np.isfinite(ratings), min(n, MIN_SHARED_UNITS)
    first, second = np.nonzero(np.triu(rated.T.astype(float) @ rated >= needed, 1))
    if not len(first):
        return Estimate(n, reason=f"no two raters share {needed} units")
    by_unit = csr_array(rated.T)
    pair, unit = by_unit[first].multiply(by_unit[second]).nonzero()
    categories = codes(np.concatenate([ratings[unit, first[pair]], ratings[unit, second[pair]]]))
    # One slot for each category that a pair uses.
    slots = codes(np.tile(pair.astype(np.intp), 2) * count(categories) + categories).reshape(2, -1)
    pair_of_slot = np.empty(count(slots), np.intp)
    pair_of_slot[slots] = pair
    first_counts, second_counts = (_counts(slot, unit, (count(slots), n)) for slot in slots)
    differ = slots[0] != slots[1]
    shared, disagreed = (_counts(pair[rows], unit[rows], (len(first), n)) for rows in (slice(None), differ))

    def kappa(times: NDArray[Any]) -> float:
        sizes = shared @ times
        by_chance = sizes**2 - np.bincount(pair_of_slot, (first_counts @ times) * (second_counts @ times))
        defined = by_chance > 0
        if not defined.any():
            return math.nan
        return float(1 - ((sizes * (disagreed @ times))[defined] / by_chance[defined]).mean())

    # Averaging over pairs shrinks their noise but not their bias.
    return _over_units(kappa, n, debias=len(first) > 1)


def fleiss_kappa(table: ArrayLike) -> Estimate:
    """Each unit counts once, however many rated it."""
    counts, _, sizes = _tally(table)
    if len(sizes) < 2:
        return Estimate(len(sizes), reason=NO_OVERLAP)
    disagreement = _unlike_pairs(counts, sizes) / (sizes * (sizes - 1))
    by_value = counts.T.tocsr()

    def kappa(times: NDArray[Any]) -> float:
        shares = by_value @ (times / sizes) / len(sizes)
        if np.count_nonzero(shares) < 2:
            return math.nan
        return float(1 - disagreement @ times / len(sizes) / (1 - shares @ shares))

    return _over_units(kappa, len(sizes))


def krippendorff_alpha(table: ArrayLike, level: Level) -> Estimate:
    counts, values, sizes = _tally(table)
    if len(sizes) < 2:
        return Estimate(len(sizes), reason=NO_OVERLAP)
    if level == "ratio" and values[0] < 0:
        return Estimate(len(sizes), reason="a ratio scale has no negative values")
    distances = _distances(level, counts, values, sizes)
    by_value = counts.T.tocsr()

    def alpha(times: NDArray[Any]) -> float:
        frequencies = by_value @ times
        if np.count_nonzero(frequencies) < 2:
            return math.nan
        within_units, overall = distances(frequencies)
        return float(1 - (frequencies.sum() - 1) * (within_units @ (times / (sizes - 1))) / overall)

    return _over_units(alpha, len(sizes))


def _distances(
    level: Level, counts: csr_array, values: Floats, sizes: Floats
) -> Callable[[Floats], tuple[Floats, float]]:
    """From the values' frequencies, the summed distances of the pairs within each unit, and of all pairs."""
    if level == "nominal":
        unlike = _unlike_pairs(counts, sizes)
        return lambda frequencies: (unlike, float(frequencies.sum() ** 2 - frequencies @ frequencies))
    if level == "ratio":
        sums = values[:, None] + values
        metric = ((values[:, None] - values) / np.where(sums, sums, 1)) ** 2
        within_units = counts.multiply(counts @ metric).sum(axis=1)
        return lambda frequencies: (within_units, float(frequencies @ metric @ frequencies))

    def squared_differences(frequencies: Floats) -> tuple[Floats, float]:
        # The ordinal metric is the interval one on ranks.
        positions = midranks(frequencies) if level == "ordinal" else values
        positions = positions - np.average(positions, weights=frequencies)
        within_units = sizes * (counts @ positions**2) - (counts @ positions) ** 2
        return within_units, float(frequencies.sum() * (frequencies @ positions**2))

    return squared_differences


def _overlapping(table: ArrayLike) -> Floats:
    ratings = np.atleast_2d(np.asarray(table, float))
    return np.asarray(ratings[np.isfinite(ratings).sum(axis=1) > 1])


def _tally(table: ArrayLike) -> tuple[csr_array, Floats, Floats]:
    """How often each unit got each value, those values in order, and each unit's number of ratings."""
    ratings = _overlapping(table)
    rated = np.isfinite(ratings)
    values, coded = np.unique(ratings[rated], return_inverse=True)
    counts = _counts(np.nonzero(rated)[0], coded, (len(ratings), len(values)))
    return counts, values, rated.sum(axis=1, dtype=float)


def _counts(rows: Codes, columns: Codes, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape)


def _unlike_pairs(counts: csr_array, sizes: Floats) -> Floats:
    return np.asarray(sizes**2 - counts.power(2).sum(axis=1))


def _over_units(statistic: Callable[[NDArray[Any]], float], n: int, *, debias: bool = False) -> Estimate:
    undefined = "the ratings that can be compared do not vary"
    return clipped(
        bootstrap(statistic, n, n=n, unit="units", undefined=undefined, debias=debias), -math.inf, 1.0
    )
