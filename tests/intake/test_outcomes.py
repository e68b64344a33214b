"""What surgery, CT or MRI showed outranks every reading of the films."""

import pytest

from core.case_list import list_cases
from core.intake import run_import
from tests.support import table


def label_after(workspace, path, *rows):
    run_import(workspace, [], table(path, *rows))
    (case,) = list_cases(workspace)
    return case["label"] and (case["label"]["fracture"], case["label"]["side"])


@pytest.mark.parametrize(
    ("read", "side", "outcome", "expected"),
    [
        ("none", "left", "neck", ("neck", "left")),
        ("neck", "left", "no", ("none", "unknown")),
        ("neck", "left", "yes", ("neck", "left")),
        ("neck", "left", "", ("neck", "left")),
        ("", "", "trochanteric", ("trochanteric", "unknown")),
    ],
)
def test_an_outcome_in_the_same_row(workspace, source, read, side, outcome, expected):
    header = ["accession", "fracture", "side", "Confirmed fracture"]
    assert label_after(workspace, source / "cases.csv", header, ["A1", read, side, outcome]) == expected


def test_a_late_outcome_stands_until_it_is_withdrawn(workspace, source):
    def after(column, value):
        return label_after(workspace, source / "cases.csv", ["accession", column], ["A1", value])[0]

    assert after("fracture", "none") == "none"
    assert after("outcome_fracture", "neck") == "neck"
    assert after("fracture", "other") == "neck"
    assert after("outcome_fracture", "unknown") == "other"
    assert after("outcome_fracture", "yes") == "other"
