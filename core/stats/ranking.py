"""The AUC over patients who may have several cases, and within strata."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.stats.jackknife import NO_CASES, Jackknife
from core.stats.rows import Codes, Floats, codes, count, ratio, totals


def clustered_auc(
    truth: NDArray[np.bool_], scores: NDArray[Any], patients: NDArray[Any], strata: NDArray[Any] | None = None
) -> Jackknife:
    """With strata, only pairs within one count, and n is the cases that are in such a pair."""
    if truth.all() or not truth.any():
        return Jackknife(
            len(truth), math.nan, np.empty(0), 0, "a class has no cases" if len(truth) else NO_CASES
        )
    rank, patient = codes(scores), codes(patients)
    stratum = np.zeros_like(rank) if strata is None else codes(strata)
    tally = _wins_and_pairs(truth, rank, stratum)
    paired = tally[1] > 0
    if not paired.any():
        return Jackknife(0, math.nan, np.empty(0), 0, "no stratum has both classes")
    # A pair is tallied at both of its cases, so one within a patient would otherwise leave twice.
    own = _wins_and_pairs(truth, rank, codes(stratum * count(patient) + patient))
    wins, pairs = tally.sum(axis=1) / 2
    wins_lost, pairs_lost = (totals(codes(patient[paired]), row[paired]) for row in tally - own / 2)
    without = ratio(wins - wins_lost, pairs - pairs_lost, pairs > pairs_lost)
    rarer = min(len(np.unique(patient[paired & group])) for group in (truth, ~truth))
    return Jackknife(int(paired.sum()), float(wins / pairs), without, rarer)


def _wins_and_pairs(truth: NDArray[np.bool_], rank: Codes, stratum: Codes) -> Floats:
    """For each case, its stratum's cases of the other class: those ranked rightly against it, and all."""
    floor = stratum * count(rank)
    place = floor + rank
    tally = np.zeros((2, len(truth)))
    for group in (truth, ~truth):
        rivals = np.sort(place[~group])
        start, below, up_to, end = (
            np.searchsorted(rivals, edge[group]) for edge in (floor, place, place + 1, floor + count(rank))
        )
        middle = (below + up_to) / 2
        tally[:, group] = (middle - start if group is truth else end - middle), end - start
    return tally
