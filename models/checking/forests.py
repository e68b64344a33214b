"""A single tree, and random forests. scikit-learn grows the trees; its forest cannot down-sample a class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from domain.checking import Learner
from models.checking.lesson import Fitted, Lesson, errors, log_losses, squared_errors
from models.checking.predictors import Flags, Floats, Forest, Indices, Swap, Tree

TREES, TUNED_TREES, TRIAL_TREES = 500, 300, 100
KEPT_SHARES, FEWEST_KEPT = (1, 1 / 2, 1 / 5, 1 / 15), 3
LEAF_SIZES = (1, 3)
MOST_WALKS = 100_000  # of a row down a tree; a sample of this size is enough for the importances
LOSSES = {
    Learner.FOREST_BRIER: squared_errors,
    Learner.FOREST_ERROR: errors,
    Learner.FOREST_LOG_LOSS: log_losses,
}
FORESTS = (Learner.FOREST, *LOSSES)


@dataclass(frozen=True)
class Grown:
    forest: Forest
    lesson: Lesson
    unseen: Flags  # [row, tree]: out of the bag

    def out_of_bag(self) -> Floats:
        """A row that every tree has seen gets one half."""
        rows, trees = np.nonzero(self.unseen)
        votes = self.forest.walk(self.lesson.features, rows, trees).values
        voters = self.unseen.sum(axis=1)
        return np.where(voters, np.bincount(rows, votes, len(voters)) / voters.clip(1), 0.5)

    def importance(self) -> Floats:
        """Breiman's, unscaled: the accuracy that a tree loses out of its bag when a feature is shuffled."""
        features, labels = self.lesson.features, self.lesson.labels
        random, (rows, trees) = np.random.default_rng(self.lesson.seed), np.nonzero(self.unseen)
        if len(rows) > MOST_WALKS:
            rows, trees = random.choice([rows, trees], MOST_WALKS, replace=False, axis=1)
        before, width = self.forest.walk(features, rows, trees), features.shape[1]
        # Only a feature that a walk asked about can change where it ends.
        asked = [np.empty(0, np.int64), *(walks * width + columns for walks, columns in before.asked)]
        walk, column = np.divmod(np.unique(np.concatenate(asked)), width)
        donors = random.integers(len(features), size=len(walk))
        differs = features[donors, column] != features[rows[walk], column]
        walk, swap = walk[differs], Swap(column[differs], features[donors, column][differs])
        after, truth = self.forest.walk(features, rows[walk], trees[walk], swap), labels[rows[walk]]
        lost = errors(truth, after.values).astype(int) - errors(truth, before.values[walk])
        return np.bincount(swap.column, lost, width) / len(rows)


def fit_tree(lesson: Lesson) -> Fitted:
    """With the limits that R's rpart sets by default."""
    tree = DecisionTreeRegressor(
        min_samples_split=20,
        min_samples_leaf=7,
        min_impurity_decrease=0.01 * lesson.labels.var(),
        random_state=lesson.seed,
    )
    return Fitted(
        Forest.of([_nodes(tree.fit(lesson.features[:, lesson.distinct], lesson.labels))], lesson.distinct)
    )


def grow(
    lesson: Lesson,
    columns: Indices | None = None,
    trees: int = TREES,
    leaf: int = 1,
    *,
    balanced: bool = True,
) -> Grown:
    """When `balanced`, each tree draws as many of each class as the rarer has."""
    columns = np.arange(lesson.features.shape[1]) if columns is None else columns
    features, labels = np.asfortranarray(lesson.features[:, columns]), lesson.labels
    random = np.random.RandomState(lesson.seed)
    strata = [np.flatnonzero(labels), np.flatnonzero(~labels)] if balanced else [np.arange(len(labels))]
    drawn = np.hstack([random.choice(rows, (trees, min(map(len, strata)))) for rows in strata])
    bags = np.array([np.bincount(rows, minlength=len(labels)) for rows in drawn], np.float64)
    # On labels of 0 and 1, squared error splits as Gini does, and a regressor checks less.
    tree = DecisionTreeRegressor(max_features="sqrt", min_samples_leaf=leaf, random_state=random)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        grown = [_nodes(tree.fit(features, labels, bag, check_input=False)) for bag in bags]
    return Grown(Forest.of(grown, columns), lesson, bags.T == 0)


def fit_forests(lesson: Lesson, wanted: Sequence[Learner]) -> dict[Learner, Fitted]:
    """The tuned ones keep the features that the plain one finds most important, and share their trials."""
    plain = grow(lesson, lesson.distinct)
    fitted = {Learner.FOREST: Fitted(plain.forest)}
    if tuned := [learner for learner in wanted if learner in LOSSES]:
        ranked = lesson.distinct[np.argsort(-plain.importance()[lesson.distinct], kind="stable")]
        sizes = {min(len(ranked), max(FEWEST_KEPT, math.ceil(share * len(ranked)))) for share in KEPT_SHARES}
        trials = {
            (kept, leaf): grow(lesson, ranked[:kept], TRIAL_TREES, leaf).out_of_bag()
            for kept, leaf in product(sorted(sizes, reverse=True), LEAF_SIZES)
        }

        @cache
        def regrown(kept: int, leaf: int) -> Fitted:
            return Fitted(
                grow(lesson, ranked[:kept], TUNED_TREES, leaf).forest, f"{kept} features, leaf {leaf}"
            )

        for learner in tuned:
            losses = {
                setting: LOSSES[learner](lesson.labels, tried).mean() for setting, tried in trials.items()
            }
            fitted[learner] = regrown(*min(losses, key=losses.__getitem__))
    return {learner: fitted[learner] for learner in wanted}


def _nodes(fitted: Any) -> Tree:
    tree = fitted.tree_
    parts = tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0, 0]
    return Tree(*map(np.array, parts))
