"""What an audit works on, whether it comes from a workspace or from a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.audit.cleaning import Cleaning
from core.audit.variables import EQUIPMENT, PREDICTORS, Column, Group, Variable
from core.stats.areas import Area, area
from core.stats.calls import Flags
from core.stats.rows import Codes, Floats, codes, count, totals
from domain.recipe import FOLDS

ENOUGH_A_CLASS = 20  # cases to fit a regression on
FOLDED = f"in {FOLDS} folds of the test patients, each scored by a fit on the others"


class Fold(NamedTuple):
    fit: Flags
    scored: Flags


@dataclass(frozen=True)
class Sample:
    name: str
    patient: Codes
    fractured: Flags
    tested: Flags  # the other rows are of training patients
    held_back: Flags  # those training rows on which the model's weights were not fitted
    scores: Mapping[str, Floats]  # known for tested and held-back rows
    variables: Sequence[Variable]
    features: NDArray[np.float32] | None = None
    features_from: str = ""
    cases: Sequence[str] = ()  # their codes, in a workspace
    synthetic: bool = False
    dataset: str = ""  # the public set, if all cases are of one
    left_out: Mapping[str, int] = field(default_factory=dict)
    remarks: Sequence[str] = ()

    @cached_property
    def truth(self) -> Flags:
        """Of the tested rows, as is `test_patient`."""
        return self.fractured[self.tested]

    @cached_property
    def test_patient(self) -> Codes:
        return codes(self.patient[self.tested])

    @cached_property
    def reference(self) -> Flags:
        """The rows from which what does not involve the label is learnt."""
        return ~self.tested if self.is_enough(~self.tested) else self.tested

    @cached_property
    def cleaning(self) -> Cleaning:
        return Cleaning.learn(self.variables, self.reference)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {each.name: each.values for each in self.variables}

    @cached_property
    def cleaned(self) -> dict[str, Column]:
        return self.cleaning.clean(self.columns)

    @cached_property
    def for_matching(self) -> dict[str, Column]:
        """The tested rows' predictors. Categories keep every level: pooled ones would pass for equal."""
        return {
            name: self.cleaned[name][self.tested]
            if name in self.cleaning.scales
            else codes(self.columns[name][self.tested])
            for name in self.names(*PREDICTORS)
        }

    @cached_property
    def binarised(self) -> dict[str, Floats]:
        """By label, in the variables' order."""
        return dict(map(self.cleaning.binarised, self.variables))

    @property
    def scanner(self) -> str | None:
        return next((name for name in EQUIPMENT if name in self.names(*PREDICTORS)), None)

    def names(self, *groups: Group) -> list[str]:
        return [each.name for each in self.variables if each.group in groups]

    def area(self, scores: NDArray[Any], rows: Codes | None = None) -> Area:
        """`scores` are of the tested rows, and `rows` count among those."""
        return area(self.truth, scores, self.test_patient, rows)

    def is_enough(self, rows: Flags) -> bool:
        return bool(np.bincount(self.fractured[rows], minlength=2).min() >= ENOUGH_A_CLASS)

    def folds(self, learning: Flags) -> list[Fold]:
        """One, if those rows are enough to learn from; else some within the test set, if that is."""
        if self.is_enough(learning):
            return [Fold(learning, self.tested)]
        # Dealt in order of their fractures, so that the folds' prevalences, and so their scores, are alike.
        shuffled = np.random.default_rng(0).permutation(count(self.test_patient))
        dealt = shuffled[np.argsort(totals(self.test_patient, self.truth)[shuffled], kind="stable")]
        fold = np.full(len(self.tested), -1)
        fold[self.tested] = (np.argsort(dealt) % FOLDS)[self.test_patient]
        folds = [Fold(self.tested & (fold != each), fold == each) for each in np.unique(fold[self.tested])]
        can_fit = all(len(np.unique(self.fractured[each.fit])) > 1 for each in folds)
        return folds if can_fit and self.is_enough(self.tested) else []

    def out_of_sample(self, folds: Sequence[Fold], predict: Callable[[Fold], Floats]) -> Floats:
        """For the tested rows, from each fold's predictions for its scored ones."""
        order = np.argsort(np.concatenate([np.flatnonzero(each.scored) for each in folds]))
        return np.concatenate(list(map(predict, folds)))[order]
