import pickle
import re
from collections import Counter
from dataclasses import replace

import pytest

from core.demo.synthetic import draw_case
from domain.findings import FractureType, Language, Side

LEFT = r"\b(left|L|links|linker|li)\b"
RIGHT = r"\b(right|R|rechts|rechter|re)\b"
NECK = r"(?i)neck|NOF|intracapsula|collum|hals"
TROCHANTERIC = r"[Tt]rochant|\bIT\b"
UNDISPLACED = (
    r"(?i)(un|non-?|not )displaced|without (\w+ )?displacement|anatomi"
    r"|niet.gedisloceerd|onverplaatst|zonder (\w+ )?dislocatie|goede stand"
)
ARTHROSIS = r"(?i)osteoarthritis|\bOA\b|arth?ros|degenerati"
NEGATION = r"(?i)\b(no|cannot|negative|geen|niet|zonder)\b"
GRADES = {
    "GARDEN_1": r"Garden (type )?(I|1)\b",
    "GARDEN_2": r"Garden (type )?(II|2)\b",
    "GARDEN_3": r"Garden (type )?(III|3)\b",
    "GARDEN_4": r"Garden (type )?(IV|4)\b",
    "AO_A1": r"31-?A1",
    "AO_A2": r"31-?A2",
}


@pytest.fixture(scope="module", params=list(Language))
def cases(request):
    return [draw_case(3, index, language=request.param) for index in range(400)]


def affirmed(report):
    """The sentences that assert something: no questions, negations or intact bones."""
    sentences = re.split(r"(?<=[.?])\s+(?=[A-Z?#])|\n", report)
    asks_or_denies = (
        r"(?i)\?|rule out|exclude|query|evaluate|uitsluit|intact|\b(no|geen|cannot|negative)\b|wordt niet"
    )
    return " ".join(sentence for sentence in sentences if not re.search(asks_or_denies, sentence))


def test_a_case_depends_only_on_its_seed_and_index():
    assert draw_case(1, 5) == draw_case(1, 5) == pickle.loads(pickle.dumps(draw_case(1, 5)))
    assert draw_case(1, 5).acquired_at != draw_case(2, 5).acquired_at


def test_language_changes_only_the_report():
    english, dutch = draw_case(1, 5), draw_case(1, 5, language=Language.DUTCH)
    assert english.report != dutch.report
    assert replace(dutch, report=english.report) == english


def test_ids_differ_between_seeds():
    drawn = [draw_case(seed, index) for seed in (0, 1, 11, 17) for index in (0, 1, 11, 17)]
    assert len({case.accession_number for case in drawn}) == len({case.patient_id for case in drawn}) == 16
    assert len(draw_case(2**32 - 1, 2**24 - 1).accession_number) == 16


@pytest.mark.parametrize(("seed", "index", "link"), [(-1, 0, 0), (2**32, 0, 0), (0, -1, 0), (0, 0, 1.5)])
def test_arguments_out_of_range_are_refused(seed, index, link):
    with pytest.raises(ValueError, match="must be from 0"):
        draw_case(seed, index, scanner_link=link)


def test_class_mix(cases):
    counts = Counter(case.findings.fracture for case in cases)
    shares = {fracture: count / len(cases) for fracture, count in counts.items()}
    expected = {FractureType.NONE: 0.45, FractureType.NECK: 0.30, FractureType.TROCHANTERIC: 0.25}
    assert shares == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(("link", "agreement"), [(0.0, 0.5), (0.5, 0.735), (1.0, 0.97)])
def test_the_link_sets_how_well_the_scanner_predicts_fracture(link, agreement):
    drawn = [draw_case(4, index, scanner_link=link) for index in range(400)]
    agrees = [
        (case.scanner.department == "Emergency") == case.findings.fracture.is_fracture for case in drawn
    ]
    assert sum(agrees) / len(agrees) == pytest.approx(agreement, abs=0.06)
    assert len({case.scanner for case in drawn}) == 4


def test_the_link_changes_only_the_scanner():
    for index in range(20):
        free = draw_case(4, index)
        assert replace(draw_case(4, index, scanner_link=1), scanner=free.scanner) == free


def test_reports_state_the_planted_fracture(cases):
    for case in cases:
        text, findings = affirmed(case.report), case.findings
        assert bool(re.search(NECK, text)) == (findings.fracture is FractureType.NECK), case.report
        assert bool(re.search(TROCHANTERIC, text)) == (findings.fracture is FractureType.TROCHANTERIC)
        assert bool(re.search(UNDISPLACED, text)) == (findings.displaced is False), case.report
        assert bool(re.search(ARTHROSIS, text)) == findings.arthrosis, case.report
        assert findings.fracture.is_fracture or re.search(NEGATION, case.report)


def test_reports_name_only_the_true_side_and_grade(cases):
    for case in cases:
        own, other = (LEFT, RIGHT) if case.imaged_side is Side.LEFT else (RIGHT, LEFT)
        assert not re.search(other, case.report), case.report
        assert case.pattern is None or re.search(own, case.report), case.report
        stated = {name for name, grade in GRADES.items() if re.search(grade, case.report)}
        assert stated <= ({case.pattern.name} if case.pattern else set())


def test_reports_vary_and_avoid_the_structured_writers_wording(cases):
    writer = (
        r"(?i)the films show|the model|was detected|is seen on these films|suspected"
        r"|op de opnamen|het model|gedetecteerd|vermoeden van"
    )
    assert len({case.report for case in cases}) > 0.85 * len(cases)
    assert not [case.report for case in cases if re.search(writer + r"|[\[\]{}|]", case.report)]
