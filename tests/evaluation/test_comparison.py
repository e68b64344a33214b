import pytest

from core.evaluation.report import compare_models, headline_figures
from domain.errors import CoxaError
from domain.findings import FractureType
from tests.evaluation.support import prose, rows, scores_of, simulated


def test_two_models_are_paired_by_case_whatever_the_order():
    first, second = simulated(300), simulated(300, skill=3)
    document = compare_models(scores_of(first.cases[:280]), scores_of(second.cases[:9:-1]))
    assert "10 cases of the first model and 20 of the second" in prose(document)
    assert "The second ranks these cases better" in prose(document)
    one, other = (headline_figures(scores_of(each.cases[10:280])) for each in (first, second))
    table = rows(document, "The two models")
    for name in one:
        assert table[name][:2] == [one[name], other[name]]
        assert table[name][2].value == pytest.approx(other[name].value - one[name].value)
    gain = table["AUC"][2]
    assert gain.high - gain.low < one["AUC"].high - one["AUC"].low


def test_a_case_that_was_relabelled_between_the_tests_is_not_common():
    first, *rest = simulated(20).cases
    relabelled = first.model_copy(update={"truth": FractureType.OTHER})
    document = compare_models(scores_of([first, *rest]), scores_of([relabelled, *rest]))
    assert "1 case of the first model and 1 of the second" in prose(document)


@pytest.mark.parametrize("other", [simulated(0), simulated(20, outside="elsewhere")])
def test_models_without_a_common_case_are_not_compared(other):
    with pytest.raises(CoxaError, match="no test case in common"):
        compare_models(simulated(20), other)
