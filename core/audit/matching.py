"""Test sets in which each fracture has a control that is like it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from core.audit.balance import Difference, balance
from core.audit.regression import logistic
from core.audit.sample import Sample
from core.audit.variables import DEMOGRAPHICS, PREDICTORS, Column, Group
from core.stats.calls import Flags
from core.stats.rows import Codes, Floats
from domain.audit import AuditSettings, Matching

# In standard deviations of the propensity's logit. A narrower one is tried only while balance is lacking.
CALIPERS = (0.2, 0.1, 0.05)
PROPENSITY_LEVELS = 300  # of one category; Gower's distance and the balance see them all
WHOLE, RANDOM = "Whole test set", "Random controls"


@dataclass(frozen=True)
class MatchedSet:
    name: str
    rows: Codes  # among the tested
    balance: dict[str, Difference]  # of every predictor
    matched_on: Sequence[str] = ()
    caliper: float | None = None

    @property
    def unbalanced(self) -> list[str]:
        return [name for name in self.matched_on if not self.balance[name].is_balanced]


def matched_sets(sample: Sample, settings: AuditSettings) -> list[MatchedSet]:
    """From the whole test set to the most closely matched. The model's scores play no part."""
    random, truth = np.random.default_rng(settings.seed), sample.truth
    pairs = min(truth.sum(), (~truth).sum())
    drawn = np.concatenate([random.permutation(np.flatnonzero(group))[:pairs] for group in (truth, ~truth)])
    sets = [
        MatchedSet(name, rows, balance(sample, rows))
        for name, rows in ((WHOLE, np.arange(len(truth))), (RANDOM, drawn))
    ]
    patient = sample.names(Group.PATIENT)
    ladder = {
        "Demographics": [name for name in patient if name in DEMOGRAPHICS],
        "Patient": patient,
        "Patient and process": sample.names(*PREDICTORS),
    }
    for name, variables in ladder.items():
        if len(variables) > len(sets[-1].matched_on):
            sets.append(_matched(sample, name, variables, settings))
    return sets


def nearest_controls(
    fractured: Flags, points: NDArray[np.float32], strata: Codes, line: Floats, reach: float, seed: int
) -> Codes:
    """Pairs of rows. Each fracture in turn takes the nearest free control by Gower's distance.

    A control is of the same stratum, and within `reach` on the `line`. In `points`, which is (variables,
    rows), a difference of 1 or more is the greatest. No more than one fracture's distances are held.
    """
    shuffled, pairs = np.random.default_rng(seed).permutation(len(fractured)), []
    by_stratum = shuffled[np.argsort(strata[shuffled], kind="stable")]
    for rows in np.split(by_stratum, np.flatnonzero(np.diff(strata[by_stratum])) + 1):
        cases, controls = rows[fractured[rows]], rows[~fractured[rows]]
        controls = controls[np.argsort(line[controls], kind="stable")]
        theirs, taken = np.ascontiguousarray(points[:, controls]), np.zeros(len(controls), np.float32)
        starts = np.searchsorted(line[controls], line[cases] - reach, "left")
        ends = np.searchsorted(line[controls], line[cases] + reach, "right")
        for case, start, end in zip(cases, starts, ends, strict=True):
            if taken[start:end].all():
                continue
            distances = np.minimum(np.abs(theirs[:, start:end] - points[:, case, None]), 1).sum(axis=0)
            nearest = start + (distances + taken[start:end]).argmin()
            taken[nearest] = np.inf
            pairs.append((case, controls[nearest]))
    return np.array(pairs, np.intp).reshape(-1, 2)


def _matched(sample: Sample, name: str, variables: Sequence[str], settings: AuditSettings) -> MatchedSet:
    cleaned = {each: sample.for_matching[each] for each in variables}
    scales, truth = sample.cleaning.scales, sample.truth
    points = np.array(
        [
            (column - scales[each].median) / scales[each].span if each in scales else column
            for each, column in cleaned.items()
        ],
        np.float32,
    )
    strata, propensity = np.zeros(len(truth), np.intp), np.zeros(len(truth))
    has_caliper = settings.matching is Matching.CALIPER
    if has_caliper:
        design = hstack([_block(sample, *each) for each in cleaned.items()], "csr")
        propensity = logistic(design, truth)(design)
        strata = cleaned.get(sample.scanner or "", strata)
    for caliper in CALIPERS if has_caliper else (None,):
        reach = (caliper or 0) * propensity.std() + 1e-9
        rows = nearest_controls(truth, points, strata, propensity, reach, settings.seed).ravel()
        found = MatchedSet(name, rows, balance(sample, rows), variables, caliper)
        if not found.unbalanced:
            break
    return found


def _block(sample: Sample, name: str, column: Column) -> csr_array:
    if name in sample.cleaning.scales:
        return csr_array(sample.cleaning.block(name, column))
    indicators = csr_array((np.ones(len(column)), (np.arange(len(column)), column)))
    return indicators[:, np.argsort(-np.bincount(column), kind="stable")[:PROPENSITY_LEVELS]]
