import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from core.stats.readers import obuchowski_rockette, reader_auc, roc_curve

pytestmark = pytest.mark.filterwarnings("error")

RANDOM = np.random.default_rng(0)
TRUTH = np.arange(24) < 10
RATINGS = np.rint(TRUTH + RANDOM.normal(size=(3, 1, 24)) + RANDOM.normal(size=(3, 4, 24)))


@pytest.fixture
def expected(shared):
    return json.loads((shared / "statistics/expected.json").read_text())


def test_van_dykes_study_gives_the_published_values(shared, expected):
    rows = pd.read_csv(shared / "statistics/VanDyke.csv").sort_values(["treatment", "reader", "case"])
    found = obuchowski_rockette(rows.rating.to_numpy().reshape(2, 5, 114), rows.truth[:114])
    theirs, difference = expected["VanDyke"], found.differences[0, 1]
    for name in ("F", "df1", "df2", "p", "var_error", "cov1", "cov2", "cov3"):
        assert getattr(found, name.lower()) == pytest.approx(theirs[name], rel=1e-6)
    assert [each.value for each in found.by_treatment] == pytest.approx(theirs["auc"])
    assert (-difference.estimate.value, difference.se) == pytest.approx((theirs["diff"], theirs["se"]))
    assert [-difference.estimate.high, -difference.estimate.low] == pytest.approx(theirs["ci"])


def test_a_readers_auc_has_delongs_published_interval(shared, expected):
    rows = pd.read_csv(shared / "statistics/aSAH.csv")
    found, theirs = reader_auc(rows.outcome == "Poor", rows.s100b), expected["aSAH"]["s100b"]
    assert [found.value, found.low, found.high] == pytest.approx([theirs["auc"], *theirs["ci"]])


def test_a_readers_auc_has_the_variance_of_the_pairwise_comparisons():
    scores = RATINGS[0, 0]
    wins = (np.sign(scores[TRUTH][:, None] - scores[~TRUTH]) + 1) / 2
    se = np.hypot(stats.sem(wins.mean(axis=0)), stats.sem(wins.mean(axis=1)))
    assert reader_auc(TRUTH, scores).low == pytest.approx(wins.mean() - stats.norm.ppf(0.975) * se)


def test_the_curve_agrees_with_scikit_learn():
    theirs = metrics.roc_curve(TRUTH, RATINGS[0, 0], drop_intermediate=False)[:2]
    np.testing.assert_allclose(roc_curve(TRUTH, RATINGS[0, 0]), theirs)


@pytest.mark.parametrize(
    ("figure", "ratings", "counted", "measure"),
    [
        (
            "auc",
            RATINGS,
            TRUTH | ~TRUTH,
            lambda t, s: stats.mannwhitneyu(s[t], s[~t])[0] / t.sum() / (~t).sum(),
        ),
        ("sensitivity", RATINGS > 0, TRUTH, lambda t, s: s[t].mean()),
        ("specificity", RATINGS > 0, ~TRUTH, lambda t, s: 1 - s[~t].mean()),
    ],
)
def test_three_treatments_agree_with_leaving_out_each_case(figure, ratings, counted, measure):
    def figures(kept):
        return np.array([measure(TRUTH[kept], reading[kept]) for reading in ratings.reshape(12, 24)])

    left_out = np.array([figures(np.arange(24) != case) for case in np.flatnonzero(counted)])
    covariance = np.cov(left_out.T, bias=True) * (len(left_out) - 1)
    treatment, reader = (index[:, None] == index for index in np.divmod(np.arange(12), 4))
    kinds = treatment & reader, ~treatment & reader, treatment & ~reader, ~treatment & ~reader
    var_error, cov1, cov2, cov3 = (covariance[kind].mean() for kind in kinds)
    table = figures(slice(None)).reshape(3, 4)
    interaction = ((table - table.mean(0) - table.mean(1)[:, None] + table.mean()) ** 2).sum() / 6
    error = interaction + 4 * max(cov2 - cov3, 0)
    f, df2 = 4 * table.mean(1).var(ddof=1) / error, 6 * error**2 / interaction**2

    found = obuchowski_rockette(ratings, TRUTH, figure=figure)
    np.testing.assert_allclose(found.by_reader, table)
    assert (found.var_error, found.cov1, found.cov2, found.cov3) == pytest.approx(
        (var_error, cov1, cov2, cov3)
    )
    assert (found.f, found.df2, found.p) == pytest.approx((f, df2, stats.f.sf(f, 2, df2)))
    assert list(found.differences) == [(0, 1), (0, 2), (1, 2)]
    assert found.differences[0, 2].estimate.value == pytest.approx(table[2].mean() - table[0].mean())


def test_one_reader_gives_the_figures_but_no_test():
    found = obuchowski_rockette(RATINGS[:2, :1], TRUTH)
    assert (found.p, found.reason) == (None, "there is only one reader")
    assert found.by_treatment[1].value == pytest.approx(metrics.roc_auc_score(TRUTH, RATINGS[1, 0]))


def test_readers_who_copy_each_other_leave_the_cases_uncertain():
    found = obuchowski_rockette(RATINGS[:2, [0, 0, 0]], TRUTH)
    assert found.df2 == 23
    assert 0 < found.p < 1


@pytest.mark.parametrize("figure", ["auc", "sensitivity"])
@pytest.mark.parametrize(
    ("ratings", "truth"),
    [
        (np.empty((2, 0, 0)), []),
        (RATINGS > 0, np.zeros(24)),
        (RATINGS > 0, np.arange(24) == 0),
        (np.ones((2, 4, 24)), TRUTH),
        (np.tile(TRUTH, (2, 4, 1)), TRUTH),
        (RATINGS[:1] > 0, TRUTH),
        (RATINGS[[0, 0]] > 0, TRUTH),
        (np.where(RATINGS > 2, np.nan, RATINGS > 0), TRUTH),
    ],
)
def test_a_study_that_cannot_be_tested_says_why(ratings, truth, figure):
    found = obuchowski_rockette(ratings, truth, figure=figure)
    assert found.reason
    assert found.p is None
    assert len(found.by_treatment) == len(ratings)
    assert "nan" not in repr(found)


def test_one_class_gives_no_curve_and_no_auc():
    assert not len(roc_curve([True, True], [1, 2])[0])
    assert str(reader_auc([True, True], [1, 2])) == "not estimable (a class has no cases)"
    assert str(reader_auc([True, False], [2, 2])) == "not estimable (every rating is the same)"
