import numpy as np
import pytest
from scipy.stats import norm, ttest_1samp
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from core.stats.calls import brier, calibration, f1
from core.stats.jackknife import mean, share_difference
from core.stats.ranking import clustered_auc


def share_of_pairs(truth, scores, strata):
    pairs = np.outer(truth, ~truth) & (strata[:, None] == strata)
    return (np.sign(scores[:, None] - scores)[pairs].mean() + 1) / 2 if pairs.any() else np.nan


@pytest.mark.parametrize("seed", range(25))
def test_the_auc_and_each_resample_agree_with_counting_pairs(seed):
    random = np.random.default_rng(seed)
    truth = np.append(random.random(38) < 0.4, (True, False))
    scores, patients, strata = (random.integers(most, size=40) for most in (6, 15, 1 + seed % 9))
    assert clustered_auc(truth, scores, patients).value == pytest.approx(roc_auc_score(truth, scores))

    found = clustered_auc(truth, scores, patients, strata)
    paired = np.isin(strata, np.intersect1d(strata[truth], strata[~truth]))
    resamples = (patients != patient for patient in np.unique(patients[paired]))
    assert (found.n, found.value) == (paired.sum(), pytest.approx(share_of_pairs(truth, scores, strata)))
    assert found.without == pytest.approx([share_of_pairs(truth[r], scores[r], strata[r]) for r in resamples])


@pytest.mark.parametrize(("size", "area"), [(40, 0.8), (150, 0.95)])
def test_the_aucs_interval_covers_the_truth_when_a_patients_cases_are_alike(size, area):
    random, covered = np.random.default_rng(0), []
    for _ in range(600):
        patients = np.repeat(np.arange(size), random.integers(1, 5, size))
        truth = (np.arange(size) < 0.3 * size)[patients]
        noise = 0.8 * random.normal(size=size)[patients] + 0.6 * random.normal(size=len(patients))
        found = clustered_auc(truth, 2**0.5 * norm.ppf(area) * truth + noise, patients).bounded()
        covered.append(found.low is not None and found.low <= area <= found.high)
    assert 0.925 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize(
    ("truth", "strata", "said"),
    [
        ([], None, "no such cases"),
        ([1] * 9, None, "a class has no cases"),
        ([0] * 20 + [1] * 2, None, "too few patients"),
        ([0] * 6 + [1] * 6, None, "every resample gives this value"),
        ([0, 0, 1, 1], np.array([0, 0, 1, 1]), "no stratum has both classes"),
    ],
)
def test_an_auc_says_why_it_has_no_interval(truth, strata, said):
    order = np.arange(len(truth))
    assert said in clustered_auc(np.array(truth, bool), order, order, strata).bounded().reason


def test_a_mean_gets_students_interval_however_often_its_cases_are_copied():
    values = np.random.default_rng(0).random(12)
    found = mean(np.repeat(values, 3), np.repeat(np.arange(12), 3)).estimate()
    assert (found.low, found.high) == pytest.approx(ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize(("gained", "is_clear"), [(0, False), (4, False), (10, True)])
def test_a_few_changed_cases_are_not_a_clear_difference(gained, is_clear):
    order = np.arange(200)
    found = share_difference(order < 100, order < 100 + gained, order)
    assert (found.n, found.value, found.low > 0) == (200, gained / 200, is_clear)


@pytest.mark.parametrize("seed", range(10))
def test_f1_the_brier_score_and_calibration_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    chances, patients = random.random(80).round(2), random.integers(50, size=80)
    truth = random.random(80) < chances
    assert f1(truth, chances > 0.5, patients).value == pytest.approx(f1_score(truth, chances > 0.5))
    assert brier(truth, chances, patients).value == pytest.approx(brier_score_loss(truth, chances))
    bins = [(each.observed.value, each.predicted) for each in calibration(truth, chances, patients, 10)]
    assert np.transpose(bins) == pytest.approx(
        np.array(calibration_curve(truth, chances, n_bins=10, strategy="uniform"))
    )
