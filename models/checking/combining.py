"""The second layer: averaging the learners, stacking them and choosing one, from inner predictions only."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from domain.checking import Learner
from models.checking.boosting import fit_xgboost
from models.checking.folds import Folds
from models.checking.forests import grow
from models.checking.lesson import Lesson, squared_errors
from models.checking.nested import Entry, Predictions
from models.checking.predictors import Flags, Floats, Matrix

ALL, AVERAGE = "all", "average"
AVERAGED = (Learner.FOREST, Learner.ELASTIC_NET, Learner.SVM, Learner.XGBOOST)  # one of each family

type Found = Mapping[Entry, Predictions]


@dataclass(frozen=True)
class Choice:
    outer: Floats  # by whichever each outer fold chose, without seeing that fold
    picks: list[Entry]  # by outer fold
    final: Entry  # chosen in the same way from all the reports


@dataclass(frozen=True)
class Stack:
    members: list[Entry]
    by_forest: Floats
    by_xgboost: Floats
    importance: Floats  # [outer fold, member], to the forest


def by_source(entries: Collection[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """Those of each source and then of all, where there are several to combine."""
    sources = dict.fromkeys(entry.source for entry in entries)
    for source in sources:
        if len(members := [entry for entry in entries if entry.source == source]) > 1:
            yield source, members
    if len(sources) > 1:
        yield ALL, list(entries)


def averages(entries: Collection[Entry]) -> dict[Entry, list[Entry]]:
    """Each with its members."""
    averaged = [entry for entry in entries if entry.learner in AVERAGED]
    return {Entry(source, AVERAGE): members for source, members in by_source(averaged)}


def average(found: Found, members: Sequence[Entry]) -> Predictions:
    outer, inner = [found[each].outer for each in members], [found[each].inner for each in members]
    return Predictions(np.mean(outer, axis=0), np.mean(inner, axis=0), [])


def choose(found: Found, labels: Flags, folds: Folds) -> Choice:
    """By the Brier score."""

    def best(predicted: Mapping[Entry, Floats]) -> Entry:
        return min(predicted, key=lambda entry: float(np.nanmean(squared_errors(labels, predicted[entry]))))

    picks = [
        best({entry: each.inner[fold] for entry, each in found.items()}) for fold in range(len(folds.inner))
    ]
    outer = np.array([found[pick].outer for pick in picks])[folds.outer, np.arange(len(labels))]
    return Choice(outer, picks, best({entry: each.outer for entry, each in found.items()}))


def stack(found: Found, members: list[Entry], labels: Flags, folds: Folds, seed: int = 0) -> Stack:
    by_forest, by_xgboost, importance = np.empty(len(labels)), np.empty(len(labels)), []
    for fold, inner in enumerate(folds.inner):
        held = folds.outer == fold
        taught = _side_by_side([found[each].inner[fold, ~held] for each in members])
        asked = _side_by_side([found[each].outer[held] for each in members])
        lesson = Lesson(taught, labels[~held], inner[~held], seed)
        grown = grow(lesson, balanced=False)
        by_forest[held], by_xgboost[held] = grown.forest(asked), fit_xgboost(lesson).predictor(asked)
        importance.append(grown.importance())
    return Stack(members, by_forest, by_xgboost, np.array(importance))


def _side_by_side(columns: Sequence[Floats]) -> Matrix:
    return np.column_stack(columns).astype(np.float32)
