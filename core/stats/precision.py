"""Precision against recall."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from core.stats.intervals import Estimate, bootstrap
from core.stats.rows import Floats, codes, count, ratio, totals


def precision_recall_curve(truth: NDArray[np.bool_], scores: NDArray[Any]) -> tuple[Floats, Floats]:
    """Recall and precision at every threshold, from the highest."""
    threshold = codes(-scores)
    hits = totals(threshold, truth).cumsum()
    return hits / truth.sum(), hits / np.bincount(threshold).cumsum()


def average_precision(truth: NDArray[np.bool_], scores: NDArray[Any], patients: NDArray[Any]) -> Estimate:
    """The area under that curve's steps, with a bootstrap over patients."""
    patient, cuts = codes(patients), np.unique(-scores[truth])
    step = np.searchsorted(cuts, -scores)  # the first fracture's score that a case reaches
    shape = (len(cuts) + 1, count(patient))
    found, called = (csr_array((each, (step, patient)), shape) for each in (truth * 1.0, np.ones(len(truth))))

    def statistic(times: NDArray[Any]) -> Floats:
        gained = found @ times
        precision = gained.cumsum(axis=0) / np.maximum((called @ times).cumsum(axis=0), 1)
        return ratio((gained * precision).sum(axis=0), gained.sum(axis=0), gained.any(axis=0))

    return bootstrap(statistic, shape[1], n=len(truth), unit="patients", undefined="a class has no cases")
