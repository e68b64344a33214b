from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.intake.deleting import delete_case
from core.studies.design.approval import list_items
from core.studies.lifecycle import create_study
from core.studies.protocol import from_preset
from core.summaries import approval
from core.summaries.stored import summarise_cases
from core.summaries.summary import composed
from domain.errors import CoxaError
from domain.people import NotAllowedError, Person, Role
from domain.progress import silent
from domain.summaries import Level
from tests.studies.support import Rater, opened
from tests.summaries.support import import_reports

REPORT, COMPOSED = "Left hip fracture.", "There is a break in the left hip."


@pytest.fixture
def code(workspace, source):
    return import_reports(workspace, source, [REPORT])[REPORT]


def test_a_summary_is_a_draft_until_it_is_approved_as_it_was_seen(workspace, source, clinician, code):
    case = (workspace, clinician, code, Level.LAY)
    with pytest.raises(CoxaError, match="is a draft"):
        approval.approved_handout(*case)
    with pytest.raises(CoxaError, match="has changed"):
        approval.approve(*case, seen="Something else.")
    assert approval.approve(*case, seen=COMPOSED) == []
    assert summarise_cases(workspace, None, silent).approved == 1
    printed = approval.approved_handout(*case)
    assert (printed.summary.text, printed.stored.approver.name) == (COMPOSED, "clinician")
    assert not approval.open_summary(workspace, clinician, code, Level.EXPERT).is_approved
    approval.withdraw(*case)
    assert not approval.open_summary(*case).is_approved
    approval.approve(*case, seen=COMPOSED)
    import_reports(workspace, source, ["Right hip fracture."])  # the same case's next version
    again = approval.open_summary(*case)
    assert (again.is_approved, again.summary.text) == (False, COMPOSED.replace("left", "right"))


def test_an_edit_is_checked_too(workspace, clinician, code):
    case, wrong = (workspace, clinician, code, Level.LAY), "Your right hip is broken."
    assert approval.approve(*case, seen=COMPOSED, edited=wrong)
    assert not approval.open_summary(*case).is_approved
    with pytest.raises(CoxaError, match="empty"):
        approval.approve(*case, seen=COMPOSED, edited=" ", despite_faults=True)
    approval.approve(*case, seen=COMPOSED, edited=wrong, despite_faults=True)
    summary = approval.approved_handout(*case).summary
    assert (summary.text, summary.writer) == (wrong, "edited")


def test_an_edit_loses_its_names(workspace, clinician, code):
    case, named = (workspace, clinician, code, Level.LAY), "Mrs Canary, your left hip is broken."
    approval.approve(*case, seen=COMPOSED, edited=named)
    printed = approval.approved_handout(*case).summary.text
    assert "Canary" not in printed
    assert printed.endswith("your left hip is broken.")


def test_a_case_that_is_deleted_while_it_is_summarised_leaves_nothing(workspace, code, monkeypatch):
    def deleting(sources, level, summariser):
        if level is Level.LAY:
            delete_case(workspace, code)
        return [replace(composed(source, level), model=summariser.label) for source in sources]

    monkeypatch.setattr("core.summaries.stored.summarise", deleting)
    summariser = SimpleNamespace(label="t5 1", card=SimpleNamespace(synthetic=False))
    assert summarise_cases(workspace, summariser, silent).written == 0


def test_studies_get_the_summary_that_the_review_page_shows(workspace, source, clinician):
    codes = import_reports(workspace, source, [REPORT, "No fracture."])
    approval.approve(
        workspace, clinician, codes[REPORT], Level.LAY, seen=COMPOSED, edited="Your left hip is broken."
    )
    study = create_study(workspace, from_preset("summary-check"))
    assert {tuple(each.text.body for each in item.texts) for item in list_items(workspace, study)} == {
        (REPORT, "Your left hip is broken."),
        ("No fracture.", "There is no sign of a break."),
    }


def test_raters_and_blinded_readers_get_no_summary(workspace, clinician, code):
    with pytest.raises(NotAllowedError):
        approval.open_summary(workspace, Person(9, "rater", Role.RATER), code, Level.LAY)
    Rater(
        workspace,
        opened(workspace, "summary-check", arms=[{"name": "a", "source": "coxa lay summary"}]),
        "clinician",
    )
    with pytest.raises(CoxaError, match="no report"):
        approval.open_summary(workspace, clinician, code, Level.LAY)
