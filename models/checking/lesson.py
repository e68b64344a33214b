"""What a learner is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.checking.predictors import Flags, Floats, Indices, Matrix, Predictor

SUREST = 1e-15  # how near to 0 or 1 a probability counts in the log loss


@dataclass(frozen=True)
class Lesson:
    features: Matrix
    labels: Flags
    folds: Indices  # in which a learner may try its settings
    seed: int = 0

    def splits(self) -> Iterator[tuple[Flags, Flags]]:
        """The rows to fit and the rows held out."""
        for fold in np.unique(self.folds):
            yield self.folds != fold, self.folds == fold

    @cached_property
    def distinct(self) -> Indices:
        """The first of each set of equal columns, without constant ones. Ancestors make many equal."""
        first: dict[bytes, int] = {}
        for column in np.flatnonzero(np.ptp(self.features, axis=0)):
            first.setdefault(self.features[:, column].tobytes(), int(column))
        return np.array(list(first.values()) or [0])


class Fitted(NamedTuple):
    predictor: Predictor
    setting: str = ""  # what tuning chose, in words


def errors(labels: Flags, probabilities: Floats) -> NDArray[Any]:
    return np.asarray((probabilities > 0.5) != labels)


def squared_errors(labels: Flags, probabilities: Floats) -> Floats:
    return (probabilities - labels) ** 2


def log_losses(labels: Flags, probabilities: Floats) -> Floats:
    return np.asarray(-np.log(np.where(labels, probabilities, 1 - probabilities).clip(SUREST)))
