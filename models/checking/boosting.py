"""XGBoost, tuned for log loss in the lesson's folds."""

import json
from itertools import product
from typing import Any

import numpy as np
import xgboost

from models.checking.lesson import Fitted, Lesson, log_losses
from models.checking.predictors import Boosted, Flags, Tree

DEPTHS, COLUMN_SHARES, ROUNDS = (3, 6), (0.25, 1.0), (25, 50, 100)
RATE = 0.1


def fit_xgboost(lesson: Lesson) -> Fitted:
    features = lesson.features[:, lesson.distinct]

    def part(rows: Flags) -> Any:
        return xgboost.DMatrix(features[rows], lesson.labels[rows], nthread=1)

    losses = dict.fromkeys(product(DEPTHS, COLUMN_SHARES, ROUNDS), 0.0)
    for fit, held in lesson.splits():
        fitting, trying = part(fit), part(held)
        for depth, share in product(DEPTHS, COLUMN_SHARES):
            booster = boost(fitting, depth, share, max(ROUNDS), lesson.seed)
            for rounds in ROUNDS:
                predicted = booster.predict(trying, iteration_range=(0, rounds))
                losses[depth, share, rounds] += log_losses(lesson.labels[held], predicted).sum()
    depth, share, rounds = min(losses, key=losses.__getitem__)
    booster = boost(part(np.ones_like(lesson.labels)), depth, share, rounds, lesson.seed)
    return Fitted(Boosted.of(trees_of(booster), lesson.distinct), f"{rounds} x depth {depth}, {share:.0%}")


def boost(rows: Any, depth: int, share: float, rounds: int, seed: int) -> Any:
    """It starts from a probability of one half, so its trees are all of it."""
    settings = {"max_depth": depth, "colsample_bytree": share, "eta": RATE, "seed": seed}
    return xgboost.train(
        settings | {"objective": "binary:logistic", "base_score": 0.5, "nthread": 1}, rows, rounds
    )


def trees_of(booster: Any) -> list[Tree]:
    trees = []
    for tree in json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]:
        # A leaf's value stands where a split's condition does, and a value equal to that goes right.
        conditions = np.array(tree["split_conditions"], np.float32)
        column, left, right = (
            np.array(tree[key]) for key in ("split_indices", "left_children", "right_children")
        )
        trees.append(Tree(column, np.nextafter(conditions, np.float32(-np.inf)), left, right, conditions))
    return trees
