"""How alike a set's fractures and controls are."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from core.audit.sample import Sample
from core.audit.variables import Column
from core.stats.calls import Flags
from core.stats.rows import Codes, count
from core.stats.student import ALPHA

BALANCED_BELOW = 0.1


class Difference(NamedTuple):
    standardised: float
    is_balanced: bool


def balance(sample: Sample, rows: Codes) -> dict[str, Difference]:
    """Being within chance is judged by a chi-squared test, allowing for the number of variables."""
    if not len(rows):
        return dict.fromkeys(sample.for_matching, Difference(np.nan, is_balanced=False))
    truth, found = sample.truth[rows], {}
    worth = truth.sum() * (~truth).sum() / len(truth)
    for name, column in sample.for_matching.items():
        squared, df = (_of_number if name in sample.cleaning.scales else _of_category)(column[rows], truth)
        is_chance = not df or chdtrc(df, squared * worth) > ALPHA / len(sample.for_matching)
        found[name] = Difference(squared**0.5, bool(squared < BALANCED_BELOW**2 or is_chance))
    return found


def _of_number(values: Column, truth: Flags) -> tuple[float, int]:
    """The squared standardised difference, and its degrees of freedom."""
    if not np.ptp(values):
        return 0.0, 0
    variance = (values[truth].var() + values[~truth].var()) / 2 or values.var()
    return float((values[truth].mean() - values[~truth].mean()) ** 2 / variance), 1


def _of_category(levels: Column, truth: Flags) -> tuple[float, int]:
    """Over all levels at once: many small ones can each look balanced, and together give a fracture away."""
    cases, controls = (
        np.bincount(levels[group], minlength=count(levels)) / group.sum() for group in (truth, ~truth)
    )
    present = cases + controls > 0
    return float((2 * (cases - controls)[present] ** 2 / (cases + controls)[present]).sum()), int(
        present.sum()
    ) - 1
