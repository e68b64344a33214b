import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.stats.operating_points import sensitive_threshold


@given(st.lists(st.integers(1, 100), min_size=1), st.integers(50, 100))
def test_the_cut_reaches_the_sensitivity_and_the_next_score_up_would_not(percents, wanted):
    scores = np.array(percents) / 100
    reached = scores[scores >= sensitive_threshold(scores, wanted / 100)]
    assert 100 * len(reached) >= wanted * len(scores) > 100 * (scores > reached.min()).sum()
