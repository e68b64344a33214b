from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.audit.matching import matched_sets, nearest_controls
from core.audit.sample import Sample
from core.audit.variables import as_variables
from core.audit.verdict import judge
from domain.audit import AuditSettings, AuditVerdict, Matching
from tests.audit.cohorts import cohort


def verdicts(sample, **settings):
    closest = matched_sets(sample, AuditSettings(**settings))[-1]
    return {name: judge(sample, each[sample.tested], closest)[0] for name, each in sample.scores.items()}


@pytest.mark.parametrize(("prevalence", "cases"), [(0.03, 23_557), (0.58, 4_000)])
def test_a_scanner_model_is_flagged_and_a_fracture_model_is_not(prevalence, cases):
    found = [verdicts(cohort(seed, prevalence, cases, features=8)) for seed in range(20)]
    assert sum(each["scanner"].is_flag for each in found) >= 19
    honest = Counter(each["fracture"] for each in found)
    assert honest[AuditVerdict.HOLDS] >= 19


def test_a_model_that_uses_both_is_partly_confounded():
    sample = cohort(0, 0.3, 8_000)
    both = sample.features[:, 2:4].sum(axis=1) / 2 + sample.features[:, 4]
    assert verdicts(replace(sample, scores={"both": both})) == {"both": AuditVerdict.PARTLY_CONFOUNDED}


def test_the_papers_matching_cannot_pass_a_model_where_controls_are_scarce():
    sample = cohort(0, 0.58, 4_000)
    closest = matched_sets(sample, AuditSettings(matching=Matching.PAPER))[-1]
    assert len(closest.rows) == 2 * (~sample.truth).sum()
    assert "scanner" in closest.unbalanced
    assert AuditVerdict.HOLDS not in verdicts(sample, matching=Matching.PAPER).values()


def test_a_handful_of_fractures_tells_nothing():
    assert set(verdicts(cohort(0, 0.03, 1_200)).values()) == {AuditVerdict.TOO_FEW}


def test_copies_of_a_few_patients_are_still_a_few():
    assert set(verdicts(cohort(0, 0.3, 4_000, films_a_patient=40)).values()) == {AuditVerdict.TOO_FEW}


def test_the_closest_set_pairs_within_a_scanner_and_ignores_what_comes_later():
    sample = cohort(1, 0.2, 4_000)
    sets = matched_sets(sample, AuditSettings())
    assert [each.name for each in sets[1:]] == [
        "Random controls",
        "Demographics",
        "Patient",
        "Patient and process",
    ]
    cases, controls = sample.columns["scanner"][sample.tested][sets[-1].rows].reshape(-1, 2).T
    assert (cases == controls).all()
    assert "radiologist" not in sets[-1].matched_on
    assert sets[0].balance["scanner"].standardised > 0.5 > 0.1 > sets[-1].balance["age"].standardised / 2


@given(st.integers(0, 10_000), st.integers(1, 40), st.sampled_from([0.1, 1, np.inf]))
def test_each_fracture_takes_the_nearest_control_that_is_still_free(seed, count, reach):
    random = np.random.default_rng(seed)
    fractured, strata, line = random.random(count) < 0.5, random.integers(2, size=count), random.random(count)
    points = np.array([random.random(count), random.integers(3, size=count)], np.float32)
    pairs = nearest_controls(fractured, points, strata, line, reach, seed)
    gower = abs(points[0, :, None] - points[0]) + (points[1, :, None] != points[1])
    allowed, free = (strata[:, None] == strata) & (abs(line[:, None] - line) <= reach), ~fractured
    for case, control in pairs:
        assert fractured[case]
        assert (allowed[case] & free)[control]
        assert gower[case, control] == pytest.approx(gower[case, allowed[case] & free].min(), abs=1e-6)
        free[control] = False
    unmatched = np.setdiff1d(np.flatnonzero(fractured), pairs[:, 0])
    assert not (allowed[unmatched] & free).any()


def planted(seed, column_for, count=2_000):
    """The score knows only whether a case is of a unit that gets most fractures."""
    random = np.random.default_rng(seed)
    is_busy, tested = random.random(count) < 0.5, np.arange(count) >= count // 4
    columns = {
        "age": random.normal(70, 9, count).tolist(),
        "view": random.choice(["AP", "LL"], count).tolist(),
    }
    return Sample(
        name="planted",
        patient=np.arange(count),
        fractured=random.random(count) < np.where(is_busy, 0.5, 0.05),
        tested=tested,
        held_back=np.zeros(count, bool),
        scores={"unit": is_busy + random.normal(0, 0.1, count)},
        variables=as_variables(columns | column_for(random, is_busy, tested), AuditSettings()),
    )


@pytest.mark.parametrize(
    "column_for",
    [
        lambda random, busy, tested: {"institution": (busy + 2.0 * tested).tolist()},
        lambda random, busy, tested: {
            "technician": (busy + 2.0 * random.integers(27, size=len(busy))).tolist()
        },
        lambda random, busy, tested: {
            "institution": (busy + 2.0 * random.integers(100, size=len(busy))).tolist()
        },
        lambda random, busy, tested: {"dose": np.where(busy, None, 5.0).tolist()},
    ],
    ids=[
        "hospitals that training never saw",
        "many technicians",
        "many hospitals",
        "a number that one unit omits",
    ],
)
def test_a_confounder_cannot_hide_in_the_cleaning(column_for):
    assert all(verdicts(planted(seed, column_for))["unit"].is_flag for seed in range(5))


def test_no_model_holds_on_the_patients_covariates_alone_or_upside_down():
    sample = cohort(0, 0.3, 4_000)
    only_patient = replace(sample, variables=sample.variables[:2])
    reversed_ = replace(sample, scores={"reversed": -sample.scores["fracture"]})
    assert verdicts(only_patient)["fracture"] is verdicts(reversed_)["reversed"] is AuditVerdict.NOT_AUDITED
