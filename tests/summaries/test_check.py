import pytest

from core.summaries.check import check, unchecked
from core.summaries.faults import Change
from core.summaries.source import Source
from core.summaries.summary import checked, composed
from domain.summaries import COMPOSER, Level
from tests.summaries.support import pairs, planted

REPORT = (
    "Displaced left femoral neck fracture, Garden IV. Possible 8 mm lesion in the right ilium. "
    "No dislocation."
)
FAITHFUL = (
    "Your left hip is broken, and the pieces have moved. There may be an 8 mm abnormal area in your "
    "right pelvis."
)


@pytest.mark.parametrize(
    ("words", "replacement", "change"),
    [
        (" There may be an 8 mm abnormal area in your right pelvis.", "", Change.MISSING),
        ("moved.", "moved. You have arthritis.", Change.ADDED),
        ("moved.", "moved. There is bursitis.", Change.ADDED),
        ("moved.", "moved. There is no sign of cancer.", Change.ADDED),
        ("moved.", "moved. It will heal.", Change.CAUSE),
        ("moved.", "moved. You need an MRI scan.", Change.CAUSE),
        ("left hip", "right hip", Change.SIDE),
        ("Your left hip", "Your hip", Change.SIDE),
        ("8 mm", "8 cm", Change.NUMBER),
        ("an 8 mm", "an", Change.NUMBER),
        ("have moved", "have not moved", Change.NEGATION),
        ("moved.", "moved. The hip is dislocated.", Change.NEGATION),
        ("may be", "is", Change.CERTAINTY),
        ("is broken", "may be broken", Change.CERTAINTY),
        ("left hip", "left pubic bone", Change.DETAIL),
        ("moved.", "moved (Garden II).", Change.DETAIL),
        ("is broken", "has an old break", Change.DETAIL),
    ],
)
def test_a_fault_is_named_by_its_kind(words, replacement, change):
    source = Source.of(REPORT)
    assert check(source, FAITHFUL) == check(source, FAITHFUL.replace("8 mm", "0.8 cm")) == []
    assert change in {fault.change for fault in check(source, FAITHFUL.replace(words, replacement))}


def test_the_summaries_that_it_was_developed_on():
    passed, missed = [], []
    for pair in pairs("developed"):
        before = set(check(source := Source.of(pair["report"]), pair["summary"]))
        passed.append(not before)
        missed += [faulty for _, faulty in planted(pair) if not set(check(source, faulty)) - before]
    assert missed == []
    assert sum(passed) >= 0.95 * len(passed)


@pytest.mark.parametrize("pair", pairs("negations"), ids=lambda pair: pair["negation"][1])
def test_a_changed_negation_is_caught(pair):
    source, ((_, faulty),) = Source.of(pair["report"]), planted(pair)
    assert check(source, pair["summary"]) == []
    assert check(source, faulty)


@pytest.mark.parametrize(
    "draft",
    [
        "femur displaced",
        "",
        f"{FAITHFUL} Your liver is green.",
        f"Your hip is green. {FAITHFUL}",
        FAITHFUL.replace("left", "right"),
    ],
)
def test_a_models_failed_summary_is_replaced_and_the_record_says_so(draft):
    summary = checked(source := Source.of(REPORT), draft, Level.LAY, "t5", "1")
    assert (summary.text, summary.writer, summary.model) == (
        composed(source, Level.LAY).text,
        COMPOSER,
        "t5 1",
    )
    assert summary.faults


def test_what_a_model_could_not_be_checked_on_is_quoted_after_it():
    source = Source.of(f"{REPORT} Pagetoid change.")
    summary = checked(source, FAITHFUL, Level.LAY, "t5", "1")
    assert (summary.writer, summary.text) == (
        "t5",
        f"{FAITHFUL} Not simplified: \u201cPagetoid change.\u201d",
    )
    assert source.passages(summary.lines[0].sources) == ["Displaced left femoral neck fracture, Garden IV."]
    assert (unchecked(source, FAITHFUL), unchecked(source, summary.text)) == (["Pagetoid change."], [])
