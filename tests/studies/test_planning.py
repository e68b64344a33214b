import pytest

from core.documents import to_text
from core.studies.planning import Expectations, plan_study
from domain.errors import CoxaError
from tests.studies.support import SYSTEM, draft

TWO_ARMS = [{"name": "a", "source": SYSTEM}, {"name": "b", "source": "model"}]


def test_a_large_difference_needs_few_raters_and_a_tiny_one_more_than_were_tried(workspace, cases):
    study = draft(workspace, "patient-understanding")
    large, tiny = (
        to_text(plan_study(workspace, study, Expectations(gap, 3), runs=30)) for gap in (1.5, 0.01)
    )
    assert "difference of 1.5 with 80% power takes 5 raters" in " ".join(large.split())
    assert "takes more than 120 raters" in " ".join(tiny.split())


@pytest.mark.parametrize(
    ("assignment", "tried"),
    [
        ({"per_item": 1}, [1]),
        ({"per_item": 7}, [5, 7]),
        ({"per_item": 4, "repeat_cases": False}, [5, 8]),
        ({"per_item": 2, "per_rater": 4}, [5, 10, 20, 23]),
    ],
)
def test_no_more_raters_are_tried_than_the_items_have_room_for(workspace, cases, assignment, tried):
    study = draft(workspace, "patient-understanding", assignment=assignment)  # of 46 items
    headline, table = plan_study(workspace, study, Expectations(0.01, 3), runs=5).blocks
    assert [row[0] for row in table.rows] == tried
    assert f"takes more than the {tried[-1]} rater" in headline.text


@pytest.mark.parametrize(
    ("settings", "mean", "message"),
    [
        ({"arms": TWO_ARMS}, 0.95, "between 0 and 1"),
        ({}, 0.5, "compares no arms"),
    ],
)
def test_what_cannot_be_planned_is_refused_in_its_own_terms(workspace, cases, settings, mean, message):
    with pytest.raises(CoxaError, match=message):
        plan_study(workspace, draft(workspace, "summary-check", **settings), Expectations(0.1, mean))
