import subprocess
import sys
from pathlib import Path

from core.evaluation.errors import worst_errors
from domain.findings import FractureType
from domain.verdicts import Verdict
from tests.evaluation.support import NECK, NONE, TROCHANTERIC, TWO, case, scores_of


def test_misses_come_first_then_false_alarms_then_wrong_types():
    errors = [
        case("sure miss", FractureType.UNSPECIFIED, Verdict.NOT_CLEARED, 0.9, 0.05, 0.05),
        case("near miss", NECK, Verdict.NO_FRACTURE, 0.7, 0.2, 0.1),
        case("sure alarm", NONE, Verdict.FRACTURE, 0.02, 0.5, 0.48),
        case("near alarm", NONE, Verdict.FRACTURE, 0.4, 0.6, 0.0),
        case("wrong type", TROCHANTERIC, Verdict.FRACTURE, 0.0, 0.99, 0.01),
        case("lacking type", FractureType.OTHER, Verdict.FRACTURE, 0.1, 0.6, 0.3),
    ]
    others = [
        case("right", NECK, Verdict.FRACTURE, 0.1, 0.8, 0.1),
        case("unstated type", FractureType.UNSPECIFIED, Verdict.FRACTURE, 0.1, 0.8, 0.1),
        case("unlabelled", FractureType.UNKNOWN, Verdict.FRACTURE, 0.1, 0.8, 0.1),
        case("uncertain", NECK, Verdict.UNCERTAIN, 0.55, 0.4, 0.05),
        case("refused", NECK, Verdict.REFUSED),
    ]
    scores = scores_of(others + errors[::-1])
    assert worst_errors(scores, 20) == errors
    assert worst_errors(scores, 3) == errors[:3]


def test_a_model_of_two_classes_has_no_wrong_types():
    assert worst_errors(scores_of([case("a", NECK, Verdict.FRACTURE, 0.1, 0.9, classes=TWO)], TWO), 5) == []


def test_listing_errors_loads_no_statistics():
    check = "import sys, core.evaluation.errors; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[2], check=True)
