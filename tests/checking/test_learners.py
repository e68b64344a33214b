import numpy as np
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.ensemble import RandomForestRegressor

from core.stats import auc
from core.stats.forecasts import call_figures, gains, main_figures, p_against_majority
from domain.checking import Learner
from models.checking import forests
from models.checking.boosting import boost, trees_of
from models.checking.combining import choose, stack
from models.checking.folds import HELD_OUT, seeded_folds
from models.checking.lesson import Lesson
from models.checking.nested import Entry, FeatureSet, Predictions, fit, nested_predictions
from models.checking.predictors import Boosted, Forest
from tests.checking.support import authors_predictions

# Accuracy, AUC, Brier score and log loss in Table 2 of Maros et al. (2021).
TABLE_2 = {
    ("findings", "ELNET"): (0.796, 0.75, 0.29, 0.46),
    ("findings", "SVM"): (0.825, 0.80, 0.27, 0.43),
    ("findings", "XGBoost"): (0.854, 0.78, 0.25, 0.45),
    ("findings", "fastText"): (0.830, 0.81, 0.29, 0.98),
    ("impressions", "ELNET"): (0.850, 0.85, 0.22, 0.37),
    ("impressions", "SVM"): (0.854, 0.86, 0.21, 0.36),
    ("impressions", "XGBoost"): (0.830, 0.83, 0.26, 0.44),
    ("impressions", "fastText"): (0.893, 0.92, 0.18, 0.55),
}


def planted(count=100, seed=0):
    """The label is feature 2, unless feature 5. The last is an age."""
    random = np.random.default_rng(seed)
    features = np.column_stack([random.random((count, 9)) < 0.4, random.uniform(20, 90, count)])
    return features.astype(np.float32), (features[:, 2] == 1) & (features[:, 5] == 0)


def test_the_authors_predictions_give_their_figures(shared):
    folder = shared / "maros-2021"
    truth, alone = (
        np.loadtxt(folder / "labels.csv", str, delimiter=",", skiprows=1)[:, 1] == "yes",
        np.arange(206),
    )
    theirs = authors_predictions(folder)
    for key, expected in TABLE_2.items():
        assert [each.value for each in main_figures(truth, theirs[key], alone).values()] == pytest.approx(
            expected, abs=0.01
        )
    best = theirs["impressions", "fastText"]
    calls = [each.value for each in call_figures(truth, best, alone).values()]
    assert calls == pytest.approx([0.968, 0.673, 0.898, 0.875, 0.931, 0.820], abs=0.001)
    assert p_against_majority(truth, best, alone) == pytest.approx(1.35e-7, rel=0.01)


def test_the_figures_are_scikit_learns():
    random, alone = np.random.default_rng(0), np.arange(200)
    probabilities, rival = random.random((2, 200))
    truth, called = random.random(200) < probabilities, probabilities > 0.5
    ours = main_figures(truth, probabilities, alone) | call_figures(truth, probabilities, alone)
    expected = {
        "Accuracy": metrics.accuracy_score(truth, called),
        "AUC": metrics.roc_auc_score(truth, probabilities),
        "Brier score": 2 * metrics.brier_score_loss(truth, probabilities),
        "Log loss": metrics.log_loss(truth, probabilities),
        "Sensitivity": metrics.recall_score(truth, called),
        "Specificity": metrics.recall_score(~truth, ~called),
        "PPV": metrics.precision_score(truth, called),
        "NPV": metrics.precision_score(~truth, ~called),
        "F1": metrics.f1_score(truth, called),
        "Balanced accuracy": metrics.balanced_accuracy_score(truth, called),
    }
    assert {name: each.value for name, each in ours.items()} == pytest.approx(expected)
    assert all(each.low < each.value < each.high for each in ours.values())
    gained = gains(truth, rival, probabilities, alone)
    assert min(gained["Accuracy"].low, gained["AUC"].low, -gained["Brier score"].high) > 0


def test_trees_as_arrays_say_what_their_libraries_do():
    (features, labels), (new, _), columns = planted(), planted(seed=1), np.arange(10)
    labels = labels ^ (features[:, 9] > 70)
    new = np.vstack([features, new])  # XGBoost splits at values that it has seen
    booster = boost(xgboost.DMatrix(features, labels, nthread=1), 4, 0.8, 20, 0)
    expected = booster.predict(xgboost.DMatrix(new, nthread=1))
    assert Boosted.of(trees_of(booster), columns)(new) == pytest.approx(expected, abs=1e-6)
    forest = RandomForestRegressor(10, random_state=0).fit(features, labels)
    assert Forest.of(list(map(forests._nodes, forest)), columns)(new) == pytest.approx(forest.predict(new))


def test_every_learner_finds_a_planted_rule():
    (features, labels), (new, truth) = planted(), planted(300, seed=1)
    fitted = fit(Lesson(features, labels, np.arange(100) % 4), list(Learner))
    assert list(fitted) == list(Learner)
    for learner, (predictor, _) in fitted.items():
        assert ((predictor(new) > 0.5) == truth).mean() > 0.9, learner


def test_every_learner_copes_with_features_that_never_vary():
    features, labels = np.ones((40, 2), np.float32), np.arange(40) % 3 > 0
    for predictor, _ in fit(Lesson(features, labels, np.arange(40) % 4), list(Learner)).values():
        assert 0.45 < predictor(features[:1])[0] < 0.75


def test_importance_is_that_of_shuffling_each_feature_in_each_tree():
    features, labels = planted()
    grown = forests.grow(Lesson(features, labels, np.zeros(100)), trees=300)
    random, right = np.random.default_rng(1), lambda x: (grown.forest.leaves(x) > 0.5) == labels[:, None]
    expected = np.zeros(10)
    for column in list(range(10)) * 10:
        shuffled = features.copy()
        shuffled[:, column] = random.permutation(features[:, column])
        expected[column] += (right(features)[grown.unseen].mean() - right(shuffled)[grown.unseen].mean()) / 10
    assert grown.importance() == pytest.approx(expected, abs=0.02)
    assert set(np.argsort(-grown.importance())[:2]) == {2, 5}
    assert (~grown.unseen[~labels]).sum(axis=0).max() <= labels.sum()  # down-sampled


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(10, 30), st.integers(1, 3))
def test_seeded_folds_are_stratified_and_keep_a_patient_whole(seed, rare, each):
    patients = np.repeat(np.arange(60), each)
    labels = patients < rare
    folds = seeded_folds(labels, patients, seed)
    assert folds.can_teach(labels)
    assert np.ptp(np.bincount(folds.outer[labels])) <= each
    assert ((folds.inner == HELD_OUT) == (folds.outer == np.arange(5)[:, None])).all()
    assert all(np.ptp(row.reshape(60, each), axis=1).max() == 0 for row in (folds.outer, *folds.inner))


def test_no_prediction_depends_on_its_outer_folds_labels():
    features, labels = planted(80)
    folds = seeded_folds(labels, np.arange(80), 0)
    sets, held = [FeatureSet("a", [], features, [Learner.TREE, Learner.SVM])], folds.outer == 0

    def predicted(truth):
        found = nested_predictions(sets, truth, folds)
        stacked = stack(found, list(found), truth, folds)
        layers = [choose(found, truth, folds).outer, stacked.by_forest, stacked.by_xgboost]
        return np.array([*(each.outer for each in found.values()), *layers])

    before, after = predicted(labels), predicted(labels ^ held)
    assert (before[:, held] == after[:, held]).all()
    assert (before[:, ~held] != after[:, ~held]).any(axis=1).all()


def test_choosing_among_many_guessers_gains_nothing():
    random = np.random.default_rng(0)
    labels = random.random(300) < 0.5
    folds = seeded_folds(labels, np.arange(300), 0)
    found = {
        Entry("a", str(number)): Predictions(
            random.random(300), np.where(folds.inner < 0, np.nan, random.random((5, 300))), []
        )
        for number in range(500)
    }
    choice = choose(found, labels, folds)
    assert auc(labels, choice.outer) < 0.56 < auc(labels, found[choice.final].outer)


def test_two_cores_give_what_one_does(monkeypatch):
    features, labels = planted(60)
    labels ^= np.arange(60) % 7 == 0
    arguments = (
        [FeatureSet("a", [], features, [Learner.TREE])],
        labels,
        seeded_folds(labels, np.arange(60), 0),
    )
    (alone,) = nested_predictions(*arguments).values()
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    (shared_out,) = nested_predictions(*arguments).values()
    np.testing.assert_array_equal([alone.outer, *alone.inner], [shared_out.outer, *shared_out.inner])
