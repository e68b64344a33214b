import numpy as np
import pytest

from core.audit.cleaning import MISSING, OTHER, Cleaning
from core.audit.combining import fit_multimodal
from core.audit.variables import Group, as_variables
from domain.audit import AuditSettings
from domain.errors import CoxaError
from tests.audit.cohorts import cohort


def cleaned(columns, training):
    variables = as_variables(columns, AuditSettings())
    cleaning = Cleaning.learn(variables, np.arange(len(variables[0].values)) < training)
    return cleaning, cleaning.clean({each.name: each.values for each in variables})


def test_implausible_values_get_the_training_median():
    _, found = cleaned({"waiting_minutes": [10, 20, 30, 0.5, 2000, None, 900, 900]}, training=3)
    assert found["waiting_minutes"].tolist() == [10, 20, 30, 20, 20, 20, 900, 900]


def test_three_technicians_stay_and_missing_is_a_level():
    staff = [*"A" * 9, *"B" * 8, *"C" * 7, *"D" * 6, None, *"E" * 50]
    cleaning, found = cleaned({"technician": staff}, training=31)
    assert cleaning.levels["technician"] == ["A", "B", "C", OTHER, MISSING]
    assert found["technician"][-52:-49].tolist() == [3, 4, 3]


def test_a_missing_bmi_is_predicted_from_the_others():
    ages = np.linspace(40, 90, 400).tolist()
    _, found = cleaned({"age": [*ages, 50, 80], "bmi": [*(age / 2 for age in ages), None, 75]}, training=400)
    assert found["bmi"][-2:] == pytest.approx([25, 40], abs=0.05)


def test_binarising():
    columns = {"age": [50, 60, 70, None], "fall": [0, 0, 1, None], "scanner": ["b", "b", "a", "c"]}
    cleaning, _ = cleaned({name: values * 5 for name, values in columns.items()}, training=20)
    found = dict(map(cleaning.binarised, as_variables(columns, AuditSettings())))
    np.testing.assert_equal(
        found,
        {
            "age over 60": [0, 0, 1, np.nan],
            "fall": [0, 0, 1, np.nan],
            "scanner: b against a": [1, 1, 0, np.nan],
        },
    )


def test_an_unknown_column_predicts_nothing_until_it_is_given_a_group():
    columns = {"operated": [0, 1], "radiologist": ["a", "b"]}
    assert {each.group for each in as_variables(columns, AuditSettings())} == {Group.UNSORTED, Group.LATER}
    assert as_variables(columns, AuditSettings(patient=("Operated",)))[0].group is Group.PATIENT
    with pytest.raises(CoxaError, match="not known when a film is taken"):
        as_variables(columns, AuditSettings(process=("radiologist",)))


def test_contributions_add_up_to_the_probability_and_follow_the_planted_links():
    model = fit_multimodal(cohort(0, 0.3, 8_000))
    found = model.explain(0.5, {"age": 95, "fall": 0.0, "scanner": "never seen", "bmi": "text"})
    by_name = {each.name: each for each in found.contributions}
    odds = found.p_average / (1 - found.p_average) * np.prod([each.odds_factor for each in by_name.values()])
    assert found.p_fracture == pytest.approx(odds / (1 + odds))
    assert by_name["age"].log_odds > 1 > 0 > by_name["fall"].log_odds
    assert by_name["bmi"].value == "unknown"
    assert "radiologist" not in by_name
