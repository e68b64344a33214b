import numpy as np
import pytest
from sklearn.metrics import average_precision_score, r2_score
from statsmodels.stats.contingency_tables import Table2x2

from core.stats.areas import area
from core.stats.association import odds_ratio, r_squared
from core.stats.precision import average_precision


@pytest.mark.parametrize("seed", range(5))
def test_precision_and_r_squared_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    truth, noise, patients = random.random(80) < 0.3, random.normal(size=80), random.integers(30, size=80)
    scores = (truth + noise).round(1)
    assert average_precision(truth, scores, patients).value == pytest.approx(
        average_precision_score(truth, scores)
    )
    assert r_squared(scores, noise, patients).value == pytest.approx(r2_score(scores, noise))


def test_odds_ratio_of_fishers_tea_taster():
    exposed, outcome = np.array([[1, 1, 1, 1, 0, 0, 0, 0], [1, 1, 1, 0, 1, 0, 0, 0]], bool)
    found, p = odds_ratio(exposed, outcome, np.arange(8))
    assert (found.value, p) == pytest.approx((9, 34 / 70))
    assert (found.low, found.high) == pytest.approx(Table2x2([[3, 1], [1, 3]]).oddsratio_confint())


def test_copies_of_a_film_do_not_narrow_an_interval():
    random = np.random.default_rng(0)
    truth, patient = random.random(200) < 0.4, np.arange(200)
    scores = truth + random.normal(size=200)
    once, copied = (
        area(truth, scores, patient),
        area(*(np.repeat(each, 5) for each in (truth, scores, patient))),
    )
    assert copied.value == pytest.approx(once.value)
    assert copied.variance == pytest.approx(once.variance, rel=0.03)
    single, repeated = (
        odds_ratio(*(np.repeat(each, times) for each in (scores > 0, truth, patient)))[0] for times in (1, 5)
    )
    assert repeated.low == pytest.approx(single.low, rel=0.05)


@pytest.mark.parametrize("films", [1, 3])
def test_the_interval_of_a_fall_to_a_subset_covers_zero(films):
    covered = 0
    for seed in range(300):
        random = np.random.default_rng(seed)
        patient = np.repeat(np.arange(300), films)
        truth = (random.random(300) < 0.2)[patient]
        scores = truth + random.normal(size=300)[patient] + 0.3 * random.normal(size=len(patient))
        subset = np.flatnonzero(truth | (random.random(300) < 0.25)[patient])
        fall = (area(truth, scores, patient) - area(truth, scores, patient, subset)).estimate()
        covered += fall.low < 0 < fall.high
    assert 0.92 < covered / 300 < 0.99
