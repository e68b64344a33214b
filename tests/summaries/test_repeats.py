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
