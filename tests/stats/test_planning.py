import numpy as np
import pytest

from core.stats import Estimate
from core.stats.planning import Power, Scenario, plan, raters_needed, simulate
from domain.errors import CoxaError

pytestmark = pytest.mark.filterwarnings("error")


def test_every_report_is_rated_before_any_is_rated_twice_and_no_case_twice_by_a_rater():
    _, treated, raters, cases = simulate(Scenario(), 63, np.random.default_rng(0))
    reports, times = np.unique(2 * cases + treated, return_counts=True)
    assert (len(reports), (reports % 2).sum(), set(times)) == (300, 200, {1, 2})
    assert len(set(zip(raters, cases, strict=True))) == 378


def test_a_rater_may_need_every_case():
    ratings = simulate(Scenario(items=9, shared_cases=1), 20, np.random.default_rng(0))
    assert (np.sort(ratings.cases.reshape(20, 6)) == np.arange(6)).all()


def test_nested_raters_see_one_arm():
    ratings = simulate(Scenario(layout="nested"), 9, np.random.default_rng(0))
    assert sorted(np.bincount(ratings.raters, ratings.treated)) == [0] * 3 + [6] * 6


@pytest.mark.parametrize(("points", "mean", "difference"), [(7, 5, -0.5), (7, 6.2, 0.5), (2, 1.2, 0.1)])
def test_the_difference_is_that_of_the_ratings_as_given(points, mean, difference):
    scenario = Scenario(items=60_000, points=points, mean=mean, difference=difference)
    values, treated, _, _ = simulate(scenario, 20_000, np.random.default_rng(0))
    assert set(values) == set(range(1, points + 1))
    assert (values[~treated].mean(), values[treated].mean()) == pytest.approx(
        (mean, mean + difference), abs=0.03
    )


def test_the_defaults_vary_as_much_as_paalvasts_ratings():
    values = simulate(Scenario(items=6000), 1000, np.random.default_rng(0)).values
    assert 0.26 < values.std() / values.mean() < 0.31


def test_more_raters_give_more_power_and_a_plan_repeats():
    few, some, many = plan(Scenario(), raters=[100, 4, 20], runs=50)
    assert few.equivalence.value == 0 < some.equivalence.value < 0.8 < many.equivalence.low
    assert plan(Scenario(), raters=[20], runs=50) == [some]


def test_a_lucky_size_below_one_that_falls_short_is_not_advised():
    shares = {10: 0.81, 20: 0.79, 30: 0.8, 40: 0.9}
    powers = [Power(raters, Estimate(200, 0.05), Estimate(200, share)) for raters, share in shares.items()]
    assert (raters_needed(powers, "equivalence"), raters_needed(powers, "difference")) == (30, None)


@pytest.mark.parametrize(
    "wrong",
    [
        {"points": 1},
        {"items": 3},
        {"items_per_rater": 0},
        {"items_per_rater": 251},
        {"treated_share": 1},
        {"margin": 0},
        {"difference": 2},
        {"difference": np.nan},
        {"rater_sd": -1},
        {"residual_sd": 0},
    ],
)
def test_an_impossible_scenario_is_refused(wrong):
    with pytest.raises(CoxaError):
        Scenario(**wrong)


@pytest.mark.parametrize("wrong", [{"runs": 0}, {"raters": [0]}, {"raters": [-1]}, {"seed": -1}])
def test_an_impossible_plan_is_refused(wrong):
    with pytest.raises(CoxaError):
        plan(Scenario(), **wrong)
