"""How far one variable goes with another."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import fisher_exact

from core.stats.intervals import MIN_CLUSTERS, Estimate, Z
from core.stats.jackknife import Jackknife
from core.stats.rows import Floats, codes, count, ratio, totals

_SIGNS = np.array([1, -1, -1, 1])


def odds_ratio(
    exposed: NDArray[np.bool_], outcome: NDArray[np.bool_], patients: NDArray[Any]
) -> tuple[Estimate, float | None]:
    """With Fisher's two-sided p, which takes the cases as independent.

    An empty cell adds a half to each. The interval is Woolf's, or the jackknife's over patients if wider.
    """
    n, patient, cell = len(exposed), codes(patients), 2 * exposed + outcome
    by_patient = np.bincount(4 * patient + cell, minlength=4 * count(patient)).reshape(-1, 4)
    counts = by_patient.sum(axis=0)
    if exposed.all() or not exposed.any() or outcome.all() or not outcome.any():
        return Estimate(n, reason="one of the two does not vary"), None
    p, padded = float(fisher_exact(counts.reshape(2, 2)).pvalue), counts + 0.5 * (counts == 0).any()
    log_odds, variance = float(np.log(padded) @ _SIGNS), float((1 / padded).sum())
    if len(by_patient) < n:
        if len(by_patient) < MIN_CLUSTERS:
            return Estimate(n, math.exp(log_odds), reason="too few patients for an interval"), p
        without = np.log(np.maximum(padded - by_patient, 0.5)) @ _SIGNS
        variance = max(variance, (len(without) - 1) * without.var())
    value, low, high = (math.exp(log_odds + z * math.sqrt(variance)) for z in (0, -Z, Z))
    return Estimate(n, value, low, high), p


def r_squared(actual: Floats, predicted: Floats, patients: NDArray[Any]) -> Estimate:
    """The share of the variance that is predicted. It is negative where the mean would do better."""
    if len(actual) < 2 or not np.ptp(actual):
        return Estimate(len(actual), reason="the values do not vary")
    patient, centred = codes(patients), actual - actual.mean()
    parts = np.array(
        [
            totals(patient, each)
            for each in (np.ones(len(actual)), centred, centred**2, (actual - predicted) ** 2)
        ]
    )
    whole = parts.sum(axis=1, keepdims=True)
    n, sums, squares, errors = np.hstack([whole, whole - parts])
    spread = squares - sums**2 / np.maximum(n, 1)
    shares = 1 - ratio(errors, spread, spread > 0)
    found = Jackknife(len(actual), float(shares[0]), shares[1:], count(patient)).estimate()
    return found if found.high is None else replace(found, high=min(found.high, 1.0))
