"""Every learner in the same nested folds, tuned anew on each part that it is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from domain.checking import Learner
from domain.progress import Progress, silent, tracked
from models.checking.boosting import fit_xgboost
from models.checking.folds import HELD_OUT, Folds
from models.checking.forests import FORESTS, fit_forests, fit_tree
from models.checking.lesson import Fitted, Lesson
from models.checking.linear import fit_elastic_net, fit_ngrams, fit_svm
from models.checking.predictors import Flags, Floats, Indices, Matrix

_FITTERS = {
    Learner.TREE: fit_tree,
    Learner.ELASTIC_NET: fit_elastic_net,
    Learner.SVM: fit_svm,
    Learner.XGBOOST: fit_xgboost,
    Learner.NGRAMS: fit_ngrams,
}


@dataclass(frozen=True)
class FeatureSet:
    source: str  # a section of the reports, or a table
    columns: Sequence[str]
    values: Matrix
    learners: Sequence[Learner]


class Entry(NamedTuple):
    source: str
    learner: str

    def __str__(self) -> str:
        return f"{self.learner} on {self.source}"


@dataclass(frozen=True)
class Predictions:
    outer: Floats  # each by the model that never saw its outer fold
    inner: Floats  # [outer fold, row], from within that fold's training part; NaN for its own rows
    settings: list[str]  # by outer fold


def fit(lesson: Lesson, learners: Sequence[Learner]) -> dict[Learner, Fitted]:
    forests = [learner for learner in learners if learner in FORESTS]
    fitted = fit_forests(lesson, forests) if forests else {}
    return {learner: fitted.get(learner) or _FITTERS[learner](lesson) for learner in learners}


def nested_predictions(
    sets: Sequence[FeatureSet], labels: Flags, folds: Folds, seed: int = 0, progress: Progress = silent
) -> dict[Entry, Predictions]:
    """On all cores, or as many as LOKY_MAX_CPU_COUNT allows. Their number changes no result."""
    parts = [
        (each, outer, left_out)
        for outer, inner in enumerate(folds.inner)
        for left_out in np.unique(inner)
        for each in sets
    ]
    outcomes = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_predict)(each.values, each.learners, labels, folds.inner[outer], left_out, seed)
        for each, outer, left_out in parts
    )
    found = {
        Entry(each.source, learner): Predictions(
            np.empty(len(labels)), np.full(folds.inner.shape, np.nan), []
        )
        for each in sets
        for learner in each.learners
    }
    for (each, outer, left_out), outcome in zip(
        parts, tracked(outcomes, len(parts), "Comparing the learners", progress), strict=True
    ):
        for learner, (probabilities, setting) in outcome.items():
            kept, rows = found[Entry(each.source, learner)], folds.inner[outer] == left_out
            if left_out == HELD_OUT:
                kept.outer[rows] = probabilities
                kept.settings.append(setting)
            else:
                kept.inner[outer, rows] = probabilities
    return found


def _predict(
    features: Matrix, learners: Sequence[Learner], labels: Flags, inner: Indices, left_out: int, seed: int
) -> dict[Learner, tuple[Floats, str]]:
    """Of one inner fold, or of the outer fold. The inner folds that remain serve for tuning."""
    rows = (inner != left_out) & (inner != HELD_OUT)
    fitted = fit(Lesson(features[rows], labels[rows], inner[rows], seed), learners)
    return {
        name: (each.predictor(features[inner == left_out]), each.setting) for name, each in fitted.items()
    }
