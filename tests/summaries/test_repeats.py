import pytest

from core.summaries.check import check
from core.summaries.source import Source
from core.summaries.summary import composed
from domain.summaries import Level

BREAK = "There is a break in the neck of the left thigh bone, at the hip."
DISPLACED, GARDEN = "The pieces of bone are out of place.", "Doctors call this type Garden III."
PUBIS = "There is a break in the right pubic bone."


def summary(findings, conclusion):
    source = Source.of(f"Findings: {findings}\nConclusion: {conclusion}")
    written = composed(source, Level.LAY)
    assert check(source, written.text) == []
    return written


@pytest.mark.parametrize(
    ("findings", "conclusion", "lines"),
    [
        (
            "Left neck fracture. The fracture is displaced.",
            "Displaced left neck fracture.",
            [BREAK, DISPLACED],
        ),
        ("Displaced left neck fracture.", "Left hip fracture, Garden III.", [BREAK, DISPLACED, GARDEN]),
        ("Femoral neck fracture.", "Acute left neck fracture.", [BREAK.replace("a break", "a new break")]),
        # What the conclusion adds goes with its own break, not with the last one told.
        (
            "Left neck fracture. Right pubic fracture.",
            "Left neck fracture. Displaced.",
            [BREAK, DISPLACED, PUBIS],
        ),
        ("Left neck fracture.", "Left neck fracture. Right pubic fracture.", [BREAK, PUBIS]),
    ],
)
def test_a_break_is_told_once_with_all_that_is_said_of_it(findings, conclusion, lines):
    assert [line.text for line in summary(findings, conclusion).lines] == lines


@pytest.mark.parametrize(
    ("findings", "conclusion", "breaks"),
    [
        ("Possible left neck fracture.", "Left neck fracture.", 2),
        ("Old left neck fracture.", "Left neck fracture.", 2),
        ("Right neck fracture.", "Left neck fracture.", 2),
        ("Left trochanteric fracture.", "Left neck fracture.", 2),
        ("Undisplaced left neck fracture.", "Displaced left neck fracture.", 2),
        ("Left neck fracture. Right neck fracture.", "Displaced hip fracture.", 3),
    ],
)
def test_breaks_that_may_differ_are_each_told(findings, conclusion, breaks):
    assert summary(findings, conclusion).text.count(" break ") == breaks


def test_the_one_sentence_has_both_sources():
    first = summary("Left neck fracture.", "Displaced left neck fracture.").lines[0]
    assert len(first.sources) == 2


ARTHRITIS, NO_BREAK = "There is wear and tear (arthritis) in the left hip.", "There is no sign of a break."
SEVERE, THIN = ARTHRITIS.replace("is wear", "is severe wear"), "There is thinning of the bones."


@pytest.mark.parametrize(
    ("findings", "conclusion", "lines"),
    [
        (
            "Severe osteoarthritis of the left hip. No fracture.",
            "Left hip osteoarthritis.",
            [SEVERE, NO_BREAK],
        ),
        ("Left hip osteoarthritis.", "Severe osteoarthritis of the left hip.", [SEVERE]),
        ("No fracture. Osteopenia.", "Osteopenia, no fracture.", [NO_BREAK, THIN]),
        ("No fracture of the left hip.", "No fracture.", [NO_BREAK]),
        (
            "Osteopenia. MRI advised.",
            "No fracture, MRI advised.",
            [THIN, "The report advises an MRI scan.", NO_BREAK],
        ),
        (
            "Normal alignment. Osteopenia.",
            "Normal alignment and osteopenia.",
            ["The position is good.", THIN],
        ),
        (
            "Stable left hip osteoarthritis.",
            "Stable left hip osteoarthritis, no fracture.",
            [ARTHRITIS, "This is the same as before.", NO_BREAK],
        ),
        (
            "Left hip prosthesis. The prosthesis is loose.",
            "No fracture.",
            ["There is an artificial joint in the left hip.", "There is loosening.", NO_BREAK],
        ),
        # The spurs would pass for the pubis's, so it is the first mention that goes.
        (
            "Left hip osteoarthritis. Right pubic fracture.",
            "Left hip osteoarthritis with osteophytes.",
            [PUBIS, ARTHRITIS, "There are bone spurs."],
        ),
    ],
)
def test_any_other_finding_is_told_once(findings, conclusion, lines):
    assert [line.text for line in summary(findings, conclusion).lines] == lines


@pytest.mark.parametrize(
    ("findings", "conclusion", "words"),
    [
        ("Right hip osteoarthritis.", "Left hip osteoarthritis.", "arthritis"),
        ("Mild left hip osteoarthritis.", "Severe left hip osteoarthritis.", "arthritis"),
        ("Possible osteopenia.", "Osteopenia.", "thinning"),
        ("Lytic lesion of 12 mm in the left femur.", "Lytic lesion of 30 mm in the left femur.", "patch"),
        ("Left hip prosthesis without loosening.", "Right hip prosthesis without loosening.", "loosening"),
        ("No acute bony abnormality.", "No acute cardiopulmonary abnormality.", "new problem"),
        ("No pubic ramus fracture.", "No fracture.", "break"),
    ],
)
def test_findings_that_may_differ_are_each_told(findings, conclusion, words):
    assert summary(findings, conclusion).text.count(words) == 2


def test_a_finding_that_is_told_once_has_both_sources():
    assert len(summary("Osteopenia.", "Osteopenia, no fracture.").lines[0].sources) == 2
