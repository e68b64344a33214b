import numpy as np
import pytest

from core.stats import auc
from core.stats.reader_planning import ReaderScenario, plan_readers, simulate_readings


def test_simulated_readers_have_the_stated_auc_on_average():
    scenario = ReaderScenario(2000, 2000, auc=0.8, difference=0.1, reader_sd=0.3)
    ratings = simulate_readings(scenario, 400, np.random.default_rng(0))
    means = [np.mean([auc(scenario.truth, reader) for reader in treatment]) for treatment in ratings]
    assert means == pytest.approx([0.8, 0.9], abs=0.015)


def test_without_a_difference_about_one_study_in_twenty_finds_one_and_more_readers_find_a_real_one_oftener():
    (alike,) = plan_readers(ReaderScenario(50, 50, difference=0), readers=[6], runs=1000)
    assert 0.03 <= alike.difference.value <= 0.07
    few, many = plan_readers(ReaderScenario(100, 100), readers=[3, 20])
    assert few.difference.value + 0.2 < many.difference.value
