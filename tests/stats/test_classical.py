import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from core.stats.classical import coefficient_of_variation, holm, mann_whitney, shapiro_wilk, spearman

pytestmark = pytest.mark.filterwarnings("error")

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(1, 8, 120)
Y = np.clip(X + RANDOM.integers(-3, 4, 120), 1, 7)
RATERS = np.arange(120) // 6


def test_the_package_loads_without_the_slow_libraries():
    code = "import sys, core.stats; sys.exit(bool({'scipy', 'statsmodels', 'pandas'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_u_counts_the_pairs_that_the_first_sample_wins():
    found = mann_whitney(X, Y)
    assert found.statistic == (X[:, None] > Y).sum() + (X[:, None] == Y).sum() / 2
    assert str(mann_whitney([4, 5, 6], [1, 2, 3, np.nan])) == "9.000 (p = 0.100, n = 6)"


def test_shapiro_wilk_gives_no_p_where_it_would_be_unreliable():
    assert (shapiro_wilk(X).statistic, shapiro_wilk(X).p) == tuple(stats.shapiro(X))
    assert "no reliable p" in str(shapiro_wilk(np.tile(X, 50)))


def test_correlation_and_variation_agree_with_scipy():
    assert spearman(X, Y, RATERS).value == pytest.approx(stats.spearmanr(X, Y).statistic)
    assert coefficient_of_variation(X, RATERS).value == pytest.approx(stats.variation(X, ddof=1))


def test_copies_of_a_raters_answers_do_not_narrow_a_correlation():
    once, thrice = spearman(X, Y, RATERS), spearman(*(np.repeat(column, 3) for column in (X, Y, RATERS)))
    assert once.low < once.value < once.high
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high))


def test_holm_leaves_out_the_tests_not_made():
    assert holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])
    assert holm([0.02, 0.02, 0.6, 0.7]) == pytest.approx([0.08, 0.08, 1, 1])
    assert holm([None]) == [None]
    assert holm([]) == []


@pytest.mark.parametrize("values", [[], [3], [3, 3], [3] * 12, [np.nan] * 12])
def test_ratings_that_do_not_vary_give_a_reason(values):
    raters = np.arange(len(values))
    for found in (
        shapiro_wilk(values),
        mann_whitney(values, values),
        spearman(values, raters, raters),
        coefficient_of_variation(values, raters),
    ):
        assert str(found).startswith("not estimable (")


def test_one_rater_gives_the_value_alone():
    assert "(too few raters for an interval, n = 120)" in str(spearman(X, Y, np.zeros(120)))
