"""What Maros et al. (2021) report of a probability of yes or no, which counts as yes above one half."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from core.stats.areas import area
from core.stats.calls import Flags, brier, f1, share_among
from core.stats.intervals import Estimate, clipped, proportion
from core.stats.jackknife import mean, share_difference
from core.stats.rows import Codes, Floats
from models.checking.lesson import errors, log_losses, squared_errors


def main_figures(truth: Flags, probabilities: Floats, patient: Codes) -> dict[str, Estimate]:
    """The Brier score is the original one, summed over both classes: twice the usual."""
    halved = brier(truth, probabilities, patient)
    value, low, high = (part and 2 * part for part in (halved.value, halved.low, halved.high))
    return {
        "Accuracy": proportion(~errors(truth, probabilities), patient),
        "AUC": area(truth, probabilities, patient).estimate(),
        "Brier score": Estimate(halved.n, value, low, high, halved.reason),
        "Log loss": clipped(mean(log_losses(truth, probabilities), patient).estimate(), 0, np.inf),
    }


def call_figures(truth: Flags, probabilities: Floats, patient: Codes) -> dict[str, Estimate]:
    right = ~errors(truth, probabilities)
    called = right == truth
    return {
        "Sensitivity": share_among(right, truth, patient),
        "Specificity": share_among(right, ~truth, patient),
        "PPV": share_among(right, called, patient),
        "NPV": share_among(right, ~called, patient),
        "F1": f1(truth, called, patient),
        "Balanced accuracy": area(truth, called.astype(float), patient).estimate(),
    }


def p_against_majority(truth: Flags, probabilities: Floats, patient: NDArray[Any]) -> float:
    """A one-sided binomial test against always naming the commoner class. A patient counts once."""
    trials, accuracy = len(np.unique(patient)), 1 - errors(truth, probabilities).mean()
    return float(binom.sf(round(accuracy * trials) - 1, trials, max(truth.mean(), 1 - truth.mean())))


def gains(truth: Flags, rival: Floats, ours: Floats, patient: Codes) -> dict[str, Estimate]:
    """Ours less the rival's, paired."""
    change = 2 * (squared_errors(truth, ours) - squared_errors(truth, rival))
    return {
        "Accuracy": share_difference(~errors(truth, rival), ~errors(truth, ours), patient),
        "AUC": (area(truth, ours, patient) - area(truth, rival, patient)).estimate(),
        "Brier score": mean(change, patient).estimate(),
    }
