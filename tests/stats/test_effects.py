from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.regression.mixed_linear_model import MixedLM
from statsmodels.stats.proportion import confint_proportions_2indep
from statsmodels.stats.weightstats import ttost_paired

from benchmarks.simulation import RARE, shares
from core.stats.effects import compare, mean_rating
from core.stats.planning import Scenario, simulate

pytestmark = pytest.mark.filterwarnings("error")

CROSSED = {"layout": "crossed", "items": 80, "treated_share": 0.5, "shared_cases": 1}


def study(raters=63, **scenario):
    return simulate(Scenario(**scenario), raters, np.random.default_rng(0))


def figures(estimate):
    return estimate.low, estimate.value, estimate.high


@pytest.mark.parametrize("difference", [-0.5, 0.5])
def test_a_thousand_studies_at_the_margin_are_covered_and_seldom_called_alike(difference):
    found = shares(Scenario(difference=difference), 63, 1000, np.random.default_rng(0))
    assert 0.93 <= found.covered <= 0.97
    assert found.equivalent <= 0.07


@pytest.mark.parametrize(("raters", "case_arm_sd"), [(5, 0), (10, 0.5)])
def test_a_rare_answer_at_the_margin_is_covered_and_seldom_called_alike(raters, case_arm_sd):
    scenario = replace(RARE, difference=0.1, case_arm_sd=case_arm_sd)
    found = shares(scenario, raters, 400, np.random.default_rng(1))
    assert found.covered >= 0.93
    assert found.equivalent <= 0.07


@pytest.mark.parametrize(("usual", "rare"), [(0, 1), (1, 0), (7, 6)])
def test_one_rare_answer_on_23_cases_does_not_show_equivalence(usual, rare):
    raters, cases, treated = np.indices((5, 23, 2)).reshape(3, -1)
    found = compare(np.where(np.arange(230) == 1, rare, usual), treated, raters, cases, margin=0.05)
    assert found.equivalent is False


def test_independent_yes_no_answers_get_newcombes_limit():
    values, everyone = np.repeat([0, 1, 0, 1], [398, 2, 380, 20]), np.arange(800)
    found = compare(values, everyone >= 400, everyone, everyone)
    _, high = confint_proportions_2indep(20, 400, 2, 400, method="newcomb")
    assert found.difference.high == pytest.approx(high, abs=2e-4)


def test_five_raters_who_favour_different_arms_are_not_taken_for_an_effect():
    scenario = Scenario(rater_arm_sd=0.4, case_arm_sd=0.5, **CROSSED)
    found = shares(scenario, 5, 400, np.random.default_rng(0))
    assert found.different < 0.09 < found.mann_whitney_different


def test_raters_with_a_case_of_their_own_get_the_paired_t_test():
    before, after = np.random.default_rng(0).normal(size=(2, 12)) + np.arange(12)
    raters = np.tile(np.arange(12), 2)
    found = compare(np.append(before, after), np.arange(24) >= 12, raters, raters, margin=1)
    theirs = stats.ttest_rel(after, before)
    assert (found.p, found.df) == pytest.approx((theirs.pvalue, 11))
    assert (found.difference.low, found.difference.high) == pytest.approx(theirs.confidence_interval())
    assert (found.low90, found.high90) == pytest.approx(theirs.confidence_interval(0.9))
    assert found.p_equivalence == pytest.approx(ttost_paired(after, before, -1, 1)[0])


def test_independent_ratings_get_welchs_standard_error_and_cohens_d():
    first, second = np.random.default_rng(0).normal([[5], [6]], [[1], [2]], (2, 20))
    found = compare(np.append(first, second), np.arange(40) >= 20, np.arange(40), np.arange(40))
    gap = second.mean() - first.mean()
    assert found.p == pytest.approx(2 * stats.t.sf(stats.ttest_ind(second, first, equal_var=False)[0], 38))
    assert found.standardised.value == pytest.approx(
        gap / np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2)
    )
    assert found.relative.value == pytest.approx(gap / first.mean())
    assert found.equivalent is None


def test_a_crossed_study_gets_the_variance_of_the_two_way_analysis_of_variance():
    ratings = study(8, rater_arm_sd=0.5, case_arm_sd=1, **CROSSED)
    gaps = np.diff(ratings.values.reshape(8, 2, 40), axis=1)[:, 0]
    residual = ((gaps - gaps.mean(0) - gaps.mean(1)[:, None] + gaps.mean()) ** 2).sum() / (7 * 39)
    variance = gaps.mean(1).var(ddof=1) / 8 + gaps.mean(0).var(ddof=1) / 40 - residual / 320
    found = compare(*ratings)
    assert found.difference.value == pytest.approx(gaps.mean())
    se = (found.difference.high - gaps.mean()) / stats.t.ppf(0.975, found.df)
    assert se == pytest.approx(np.sqrt(variance), rel=0.02)


def test_the_difference_is_that_of_a_mixed_model():
    ratings = study(rater_sd=1.5)
    design = np.column_stack([np.ones(378), ratings.treated])
    theirs = MixedLM(ratings.values, design, ratings.raters).fit().params[1]
    assert compare(*ratings).difference.value == pytest.approx(theirs, abs=0.005)


def test_copies_of_an_answer_hardly_narrow_the_interval():
    once, copied = compare(*study()), compare(*(np.repeat(column, 4) for column in study()))
    assert copied.high90 - copied.low90 == pytest.approx(once.high90 - once.low90, rel=0.1)


def test_order_names_and_the_choice_of_reference_do_not_matter():
    values, treated, raters, cases = study()
    order = np.random.default_rng(0).permutation(378)
    swapped = compare(values[order], ~treated[order], raters[order].astype(str), list(-cases[order]))
    assert -np.flip(figures(swapped.difference)) == pytest.approx(figures(compare(*study()).difference))


def test_below_five_raters_only_the_difference_is_given():
    found = compare(*study(4), margin=0.5)
    assert "(no interval from fewer than five raters, n = 24)" in str(found.difference)
    assert (found.p, found.equivalent, found.raters) == (None, None, 4)


def test_an_arm_with_one_of_five_raters_is_tested_no_less_safely_than_by_their_means():
    ratings = study(5, layout="nested", treated_share=0.8, items_per_rater=30)
    means, treated = ratings.values.reshape(5, 30).mean(axis=1), ratings.treated[::30]
    assert treated.sum() == 4
    assert compare(*ratings).p >= stats.ttest_ind(means[treated], means[~treated]).pvalue


def test_constant_ratings_are_not_called_equivalent():
    found = compare(np.full(378, 0.1), *study()[1:], margin=0.5)
    assert str(found.difference) == "0.000 (no interval, as every rating is the same, n = 378)"
    assert found.equivalent is None


def test_a_mean_of_independent_ratings_gets_the_t_interval():
    values = np.array([1, 4, 4, 5, 7, 6])
    found = mean_rating(values, np.arange(6), np.arange(6))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert mean_rating(values, np.arange(6), np.arange(6), bounds=(1, 6.5)).high == 6.5


@pytest.mark.parametrize(("points", "mean"), [(7, 5), (2, 1.15)])
def test_a_mean_by_three_raters_is_covered(points, mean):
    scenario, random = Scenario(points=points, mean=mean, **CROSSED), np.random.default_rng(0)
    studies = (simulate(scenario, 3, random) for _ in range(400))
    found = [
        mean_rating(each.values - 1, each.raters, each.cases, bounds=(0, points - 1)) for each in studies
    ]
    assert np.mean([each.reason is None and each.low <= mean - 1 <= each.high for each in found]) > 0.9


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(st.sampled_from([0, 1, 7, np.nan]), st.booleans(), *[st.integers(0, 6)] * 2), max_size=40
    )
)
def test_any_answers_give_figures_or_a_reason(rows):
    values, treated, raters, cases = np.reshape(rows, (-1, 4)).T
    found = compare(values, treated, raters, cases, margin=1)
    assert "nan" not in repr(asdict(found))
    for estimate in (
        found.difference,
        found.standardised,
        found.relative,
        mean_rating(values, raters, cases),
    ):
        assert estimate.reason or -np.inf < estimate.low <= estimate.value <= estimate.high < np.inf
    if found.p is not None:
        assert found.equivalent == (found.low90 > -1 and found.high90 < 1)
