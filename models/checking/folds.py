"""Nested folds, counted from 0."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from models.checking.predictors import Flags, Indices

FOLDS = 5
HELD_OUT = -1
FEWEST_FOLDS = 3  # one to predict, one to tune on and one to fit


@dataclass(frozen=True)
class Folds:
    outer: Indices
    inner: Indices  # [outer fold, row]; HELD_OUT for the rows of that outer fold

    def can_teach(self, labels: Flags) -> bool:
        """Whether every part that is ever fitted holds both classes."""
        return all(
            len(set(folds[labels == label]) - {HELD_OUT}) >= FEWEST_FOLDS
            for folds in (self.outer, *self.inner)
            for label in (True, False)
        )


def seeded_folds(labels: Flags, patients: Indices, seed: int, outer: Indices | None = None) -> Folds:
    """Stratified, and with each patient's reports together."""
    outer = _dealt(labels, patients, seed) if outer is None else outer
    inner = np.full((outer.max() + 1, len(labels)), HELD_OUT)
    for fold, row in enumerate(inner):
        row[outer != fold] = _dealt(labels[outer != fold], patients[outer != fold], seed)
    return Folds(outer, inner)


def _dealt(labels: Flags, patients: Indices, seed: int) -> Indices:
    folds = np.empty(len(labels), np.int64)
    splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed)
    for fold, (_, rows) in enumerate(splitter.split(labels, labels, patients)):
        folds[rows] = fold
    return folds
