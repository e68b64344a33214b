import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score, roc_curve

from core.stats import auc, clustered_estimate, proportion, youden_threshold

SCORED = st.lists(st.tuples(st.booleans(), st.integers(0, 9)), min_size=2).filter(
    lambda rows: len({truth for truth, _ in rows}) == 2
)


@given(SCORED)
def test_auc_and_youdens_point_agree_with_scikit_learn(rows):
    truth, scores = map(np.array, zip(*rows, strict=True))
    assert auc(truth, scores) == pytest.approx(roc_auc_score(truth, scores))
    false_alarms, hits, _ = roc_curve(truth, scores)
    flagged = scores >= youden_threshold(truth, scores)
    assert max(0, flagged[truth].mean() - flagged[~truth].mean()) == pytest.approx(
        (hits - false_alarms).max()
    )


@pytest.mark.parametrize("hits", [0, 3, 17, 20])
def test_independent_cases_get_wilsons_interval(hits):
    estimate = proportion(np.arange(20) < hits, np.arange(20))
    assert (estimate.low, estimate.high) == pytest.approx(binomtest(hits, 20).proportion_ci(method="wilson"))


def test_copies_of_a_patients_case_do_not_narrow_an_interval():
    random = np.random.default_rng(0)
    truth, patients = np.arange(60) % 2 == 0, np.arange(60)
    scores = truth + random.normal(size=60)

    def intervals(copies):
        t, s, p = (np.repeat(values, copies) for values in (truth, scores, patients))
        estimates = clustered_estimate(lambda rows: auc(t[rows], s[rows]), p), proportion(s > 0.5, p)
        return [bound for estimate in estimates for bound in (estimate.low, estimate.high)]

    assert intervals(5) == pytest.approx(intervals(1))


def test_one_class_gives_a_reason_and_no_figure():
    estimate = clustered_estimate(lambda rows: auc(np.ones(9, bool)[rows], np.arange(9)[rows]), np.arange(9))
    assert str(estimate) == "not estimable (a class has no cases)"
