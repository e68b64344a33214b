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
from core.stats.rows import Codes, Floats, codes, count, midranks, ratio

type Level = Literal["nominal", "ordinal", "interval", "ratio"]

MIN_SHARED_UNITS = 10  # on fewer, a pair's kappa is pulled far towards zero: on one it is zero or undefined
NO_OVERLAP = "fewer than two units have two or more ratings"


def cohen_kappa(first: ArrayLike, second: ArrayLike) -> Estimate:
    return light_kappa(np.column_stack([np.asarray(first, float), np.asarray(second, float)]))


def light_kappa(table: ArrayLike) -> Estimate:
    """The mean of Cohen's kappa over every pair of raters that has one, unless most pairs hardly overlap."""
    ratings = _overlapping(table)
    n = len(ratings)
    if n < 2:
        return Estimate(n, reason=NO_OVERLAP)
    ratings = ratings[:, np.isfinite(ratings).any(axis=0)]
    rated, needed = np.isfinite(ratings), min(math.ceil(n / 2), MIN_SHARED_UNITS)
    first, second = np.triu_indices(rated.shape[1], 1)
    thin = int(((rated.T.astype(float) @ rated)[first, second] < needed).sum())
    if 2 * thin > len(first):
        return Estimate(
            n, reason=f"{thin:,} of {len(first):,} pairs of raters share fewer than {needed} units"
        )
    by_unit = csr_array(rated.T)
    pair, unit = by_unit[first].multiply(by_unit[second]).nonzero()
    categories = codes(np.concatenate([ratings[unit, first[pair]], ratings[unit, second[pair]]]))
    # One slot for each category that a pair uses.
    slots = codes(np.tile(pair.astype(np.intp), 2) * count(categories) + categories).reshape(2, -1)
    pair_of_slot = np.empty(count(slots), np.intp)
    pair_of_slot[slots] = pair
    by_pair = _counts(pair_of_slot, np.arange(count(slots)), (len(first), count(slots)))
    first_counts, second_counts = (_counts(slot, unit, (count(slots), n)) for slot in slots)
    differ = slots[0] != slots[1]
    shared, disagreed = (_counts(pair[rows], unit[rows], (len(first), n)) for rows in (slice(None), differ))

    def kappa(times: NDArray[Any]) -> Floats:
        sizes = shared @ times
        by_chance = sizes**2 - by_pair @ ((first_counts @ times) * (second_counts @ times))
        defined = by_chance > 0
        total = np.nansum(ratio(sizes * (disagreed @ times), by_chance, defined), axis=0)
        return 1 - ratio(total, defined.sum(axis=0), defined.any(axis=0))

    # Averaging over pairs shrinks their noise but not their bias.
    return _over_units(kappa, n, debias=len(first) > 1)


def fleiss_kappa(table: ArrayLike) -> Estimate:
    """Each unit counts once, however many rated it."""
    counts, _, sizes = _tally(table)
    if len(sizes) < 2:
        return Estimate(len(sizes), reason=NO_OVERLAP)
    disagreement = _unlike_pairs(counts, sizes) / (sizes * (sizes - 1))
    by_value = counts.T.tocsr()

    def kappa(times: NDArray[Any]) -> Floats:
        shares = by_value @ (times / sizes[:, None]) / len(sizes)
        return 1 - ratio(disagreement @ times / len(sizes), 1 - (shares**2).sum(axis=0), _vary(shares))

    return _over_units(kappa, len(sizes))


def krippendorff_alpha(table: ArrayLike, level: Level) -> Estimate:
    counts, values, sizes = _tally(table)
    if len(sizes) < 2:
        return Estimate(len(sizes), reason=NO_OVERLAP)
    if level == "ratio" and values[0] < 0:
        return Estimate(len(sizes), reason="a ratio scale has no negative values")
    distances = _distances(level, counts, values, sizes)
    by_value = counts.T.tocsr()

    def alpha(times: NDArray[Any]) -> Floats:
        frequencies = by_value @ times
        within_units, overall = distances(frequencies)
        observed = (within_units * times / (sizes[:, None] - 1)).sum(axis=0)
        return 1 - ratio((frequencies.sum(axis=0) - 1) * observed, overall, _vary(frequencies))

    return _over_units(alpha, len(sizes))


def _distances(
    level: Level, counts: csr_array, values: Floats, sizes: Floats
) -> Callable[[Floats], tuple[Floats, Floats]]:
    """From [value, resample] frequencies, the summed distances of each unit's pairs, and of all pairs."""
    if level == "nominal":
        unlike = _unlike_pairs(counts, sizes)[:, None]
        return lambda frequencies: (unlike, frequencies.sum(axis=0) ** 2 - (frequencies**2).sum(axis=0))
    if level == "ratio":
        sums = values[:, None] + values
        metric = ((values[:, None] - values) / np.where(sums, sums, 1)) ** 2
        within_units = counts.multiply(counts @ metric).sum(axis=1)[:, None]
        return lambda frequencies: (within_units, (frequencies * (metric @ frequencies)).sum(axis=0))

    def squared_differences(frequencies: Floats) -> tuple[Floats, Floats]:
        # The ordinal metric is the interval one on ranks.
        positions = midranks(frequencies) if level == "ordinal" else values[:, None]
        total = frequencies.sum(axis=0)
        positions = positions - (frequencies * positions).sum(axis=0) / total
        within_units = sizes[:, None] * (counts @ positions**2) - (counts @ positions) ** 2
        return within_units, total * (frequencies * positions**2).sum(axis=0)

    return squared_differences


def _vary(frequencies: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.count_nonzero(frequencies, axis=0) > 1)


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


def _over_units(statistic: Callable[[NDArray[Any]], Floats], n: int, *, debias: bool = False) -> Estimate:
    undefined = "the ratings that can be compared do not vary"
    return clipped(
        bootstrap(statistic, n, n=n, unit="units", undefined=undefined, debias=debias), -math.inf, 1.0
    )
