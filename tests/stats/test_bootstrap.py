import numpy as np
import pytest

from core.stats.intervals import bootstrap


def test_a_large_samples_short_bootstrap_gives_the_textbook_interval():
    values = np.random.default_rng(0).normal(size=10_000)
    mean = bootstrap(
        lambda times: values @ times / len(values), len(values), n=len(values), unit="", undefined=""
    )
    assert (mean.low, mean.high) == pytest.approx((values.mean() - 0.0196, values.mean() + 0.0196), abs=0.003)
