import json
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from core.stats.agreement import cohen_kappa, fleiss_kappa, krippendorff_alpha, light_kappa

pytestmark = pytest.mark.filterwarnings("error")

LEVELS = ["nominal", "ordinal", "interval", "ratio"]


def made_table(units, raters, missing=0.0):
    random = np.random.default_rng(0)
    truth, guesses = random.choice([0, 1, 2, 7], (units, 1)), random.choice([0, 1, 2, 7], (units, raters))
    table = np.where(random.random(guesses.shape) < 0.7, truth, guesses)
    return np.where(random.random(table.shape) < missing, np.nan, table)


def every_statistic(table):
    return [light_kappa(table), fleiss_kappa(table), *(krippendorff_alpha(table, level) for level in LEVELS)]


def test_the_published_tables_give_their_values(shared):
    folder = shared / "statistics"
    expected = json.loads((folder / "expected.json").read_text())
    diagnoses = pd.read_csv(folder / "diagnoses.csv").map(lambda name: int(name[0]))
    assert fleiss_kappa(diagnoses).value == pytest.approx(expected["diagnoses"]["fleiss_kappa"], abs=1e-6)
    table = pd.read_csv(folder / "krippendorff.csv", index_col="unit")
    assert light_kappa(table).value == pytest.approx(0.7002, abs=5e-5)
    for level in LEVELS:
        found = krippendorff_alpha(table, level)
        assert (found.n, found.value) == pytest.approx((11, expected["krippendorff"][level]), abs=1e-6)


def test_cohens_kappa_and_its_interval_agree_with_statsmodels():
    first, second = made_table(400, 2).T
    theirs, ours = inter_rater.cohens_kappa(pd.crosstab(first, second).to_numpy()), cohen_kappa(first, second)
    assert ours.value == pytest.approx(theirs.kappa)
    assert (ours.low, ours.high) == pytest.approx((theirs.kappa_low, theirs.kappa_upp), abs=0.01)
    assert ours == cohen_kappa(first, second)


def test_fleiss_kappa_agrees_with_statsmodels():
    table = made_table(50, 4)
    theirs = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table)[0])
    assert fleiss_kappa(table).value == pytest.approx(theirs)


def test_lights_kappa_is_the_mean_over_every_pair():
    table = made_table(60, 8, missing=0.55)
    pairs = [pd.DataFrame(table[:, pair]).dropna() for pair in combinations(range(8), 2)]
    kappas = [cohen_kappa_score(pair[0], pair[1]) for pair in pairs]
    assert min(map(len, pairs)) < 10
    assert light_kappa(table).value == pytest.approx(np.mean(kappas))


def test_a_rater_who_stopped_early_counts_in_lights_kappa():
    agreed = np.arange(12.0) % 2
    contrary = np.where(np.arange(12) < 9, 1 - agreed, np.nan)
    expected = (1 + 2 * cohen_kappa_score(agreed[:9], contrary[:9])) / 3
    assert light_kappa(np.column_stack([agreed, agreed, contrary])).value == pytest.approx(expected)


def test_raters_who_hardly_overlap_get_alpha_but_not_lights_kappa():
    table = made_table(300, 200, missing=0.99)
    assert light_kappa(table).reason.endswith("pairs of raters share fewer than 10 units")
    found = krippendorff_alpha(table, "nominal")
    assert found.low < 0.7**2 < found.high


@pytest.mark.parametrize("level", LEVELS)
def test_alpha_agrees_with_its_definition(level):
    table = made_table(25, 4, missing=0.4)
    units = [row[~np.isnan(row)] for row in table if (~np.isnan(row)).sum() > 1]
    pooled = np.concatenate(units)

    def distance(a, b):
        if a == b:
            return 0
        between = ((min(a, b) <= pooled) & (pooled <= max(a, b))).sum() - np.isin(pooled, (a, b)).sum() / 2
        return {"nominal": 1, "ordinal": between, "interval": a - b, "ratio": (a - b) / (a + b)}[level] ** 2

    def disagreement(values):
        return sum(distance(*pair) for pair in permutations(values, 2)) / (len(values) - 1)

    found = krippendorff_alpha(table, level)
    assert found.n == len(units)
    assert found.value == pytest.approx(1 - sum(map(disagreement, units)) / disagreement(pooled))


@pytest.mark.parametrize("table", [[], np.empty((0, 3)), [[1], [2], [3]], [[1, 2]], np.full((20, 3), 0.1)])
def test_one_rater_or_constant_ratings_give_a_reason(table):
    assert all(str(found).startswith("not estimable (") for found in every_statistic(table))


@settings(max_examples=15)
@given(arrays(float, (7, 3), elements=st.sampled_from([np.nan, 0, 1, 5]), fill=st.nothing()))
def test_any_table_gives_figures_or_a_reason(table):
    for found in every_statistic(table):
        assert found.reason or found.low < found.high <= 1
        assert found.value is None or found.value <= 1
