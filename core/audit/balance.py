"""How alike a set's fractures and controls are."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from core.audit.sample import Sample
from core.audit.variables import PREDICTORS
from core.stats.rows import Codes
from core.stats.student import ALPHA, NEGLIGIBLE

BALANCED_BELOW = 0.1


class Difference(NamedTuple):
    standardised: float  # for a category, that of its most unequal level
    is_balanced: bool


def balance(sample: Sample, rows: Codes) -> dict[str, Difference]:
    """In the whole test set's standard deviations. "Within chance" allows for the number of variables."""
    names, truth = sample.names(*PREDICTORS), sample.truth
    if not len(rows):
        return dict.fromkeys(names, Difference(np.nan, is_balanced=False))
    found = {}
    for name in names:
        block = sample.cleaning.block(name, sample.cleaned[name][sample.tested])
        deviation = np.sqrt((block[truth].var(axis=0) + block[~truth].var(axis=0)) / 2)
        cases, controls = block[rows[truth[rows]]], block[rows[~truth[rows]]]
        gap = np.abs(cases.mean(axis=0) - controls.mean(axis=0))
        error = np.sqrt(cases.var(axis=0) / len(cases) + controls.var(axis=0) / len(controls))
        comparisons = len(names) * max(1, int(np.count_nonzero(deviation)) - 1)
        standardised = gap / np.where(deviation > NEGLIGIBLE, deviation, 1)
        within_chance = gap <= NormalDist().inv_cdf(1 - ALPHA / 2 / comparisons) * error
        is_balanced = ((standardised < BALANCED_BELOW) | within_chance).all()
        found[name] = Difference(float(standardised.max()), bool(is_balanced))
    return found
