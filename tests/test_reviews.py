from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import func, select

from core.access.accounts import add_user
from core.case_list import list_cases
from core.intake import run_import
from core.labels import best_label
from core.prediction.stored_cases import predict_cases
from core.studies.review.ratings import ratings_sheet
from core.studies.review.reviews import open_review, save_draft, submit_review
from core.studies.review.worklist import Filter, Status, Tally, Worklist
from db import Case, Submission
from domain.errors import CoxaError
from domain.findings import Language
from domain.people import NotAllowedError, Role
from domain.verdicts import Verdict
from tests.support import PASSWORD, png, table

RATING = {"prediction_right": "6", "report_content": "5", "report_language": "7"}


@pytest.fixture
def codes(workspace, source, accepting_noise):
    """Two predicted cases, and one without films."""
    rows = table(
        source / "t.csv",
        ["accession", "patient_id", "file", "fracture", "report"],
        ["A1", "P1", "1.png", "none", "100% intact"],
        ["A2", "P2", "2.png", "neck", "Geïnclaveerde collumfractuur"],
        ["A3", "P2", "", "", ""],
    )
    run_import(workspace, [png(source / "1.png", 1), png(source / "2.png", 2)], rows)
    list(predict_cases(workspace))
    return [case["id"] for case in list_cases(workspace)]


def rate(workspace, person, code, **fields):
    submit_review(workspace, person, open_review(workspace, person, code).shown, RATING | fields)


def exported(workspace, *columns):
    sheet = ratings_sheet(workspace)
    return [tuple(row[sheet.columns.index(column)] for column in columns) for row in sheet.rows]


def test_a_double_click_stores_one_answer_and_a_change_appends(workspace, clinician, codes):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: rate(workspace, clinician, codes[0]), range(4)))
    rate(workspace, clinician, codes[0], prediction_right="2", comment="broken \ud83d text")
    assert exported(workspace, "prediction_right", "revision", "comment") == [(2, 2, "broken ? text")]
    with workspace.read() as session:
        assert session.scalar(select(func.count(Submission.id))) == 2


def test_reviewers_do_not_see_each_others_answers(workspace, clinician, codes):
    other = add_user(workspace, "other", PASSWORD, Role.RESEARCHER)
    rate(workspace, clinician, codes[0])
    save_draft(
        workspace, clinician, open_review(workspace, clinician, codes[1]).shown, {"comment": "private"}
    )
    assert [open_review(workspace, other, code).fields for code in codes] == [{}, {}, {}]
    assert Worklist(workspace, other, Filter()).tally() == Tally(cases=3, rated=0, to_do=2, unpredicted=0)
    with pytest.raises(NotAllowedError):
        open_review(workspace, replace(other, role=Role.RATER), codes[0])


@pytest.mark.parametrize(
    "fields",
    [
        {"report_content": ""},
        {"report_content": "8"},
        {"report_content": "0"},
        {"comment": "x" * 10_001},
        {"corrected_side": "left"},
        {"corrected_fracture": "made up"},
    ],
)
def test_a_faulty_form_stores_nothing(workspace, clinician, codes, fields):
    with pytest.raises(CoxaError):
        rate(workspace, clinician, codes[0], **fields)
    assert exported(workspace) == []


def test_a_rating_stays_with_what_was_on_screen(workspace, clinician, codes):
    shown = open_review(workspace, clinician, codes[0]).shown
    list(predict_cases(workspace, language=Language.DUTCH))
    submit_review(workspace, clinician, shown, RATING)
    assert exported(workspace, "generated_report")[0][0].startswith("Findings:")
    assert not open_review(workspace, clinician, codes[0]).saved
    with pytest.raises(CoxaError, match="another case"):
        submit_review(workspace, clinician, replace(shown, case=codes[1]), RATING)


def test_a_correction_counts_but_never_as_a_reference_and_can_be_withdrawn(workspace, clinician, codes):
    def labels():
        with workspace.read() as session:
            found = session.scalars(select(Case).filter_by(code=codes[0])).one().labels
            return best_label(found).fracture, best_label(found, as_reference=True).fracture

    rate(workspace, clinician, codes[0], corrected_fracture="trochanteric")
    assert labels() == ("trochanteric", "none")
    rate(workspace, clinician, codes[0])
    assert labels() == ("none", "none")


def test_a_case_without_a_prediction_takes_a_comment_only(workspace, clinician, codes):
    rate(workspace, clinician, codes[2], comment="no films")
    assert exported(workspace, "prediction_right", "comment", "verdict") == [(None, "no films", None)]


def test_the_worklist_searches_filters_and_goes_round(workspace, clinician, codes):
    def found(*chosen, **named):
        return {
            codes.index(line.case.code)
            for line in Worklist(workspace, clinician, Filter(*chosen, **named)).page(0)
        }

    assert [found(text) for text in ("a1", "P2", "2.png", "GEÏNCLAVEERDE", "0%", "%%", "' OR 1=1")] == [
        {0},
        {1, 2},
        {1},
        {1},
        {0},
        set(),
        set(),
    ]
    assert found(verdict=Verdict.NOT_CLEARED) | found(verdict=Verdict.FRACTURE) == {0, 1}
    first, last = sorted(codes[:2])
    worklist = Worklist(workspace, clinician, Filter())
    assert (worklist.next_to_rate(after=first), worklist.next_to_rate(after=last)) == (last, first)
    rate(workspace, clinician, codes[0])
    assert (found(status=Status.RATED), found(status=Status.TO_DO)) == ({0}, {1})


def test_a_form_is_not_saved_under_whoever_logged_in_since(workspace, clinician, codes):
    other = add_user(workspace, "other", PASSWORD, Role.CLINICIAN)
    with pytest.raises(CoxaError, match="now logged in as other"):
        submit_review(workspace, other, open_review(workspace, clinician, codes[0]).shown, RATING)


def test_a_new_prediction_resets_only_the_scales(workspace, clinician, codes):
    kept = {"comment": "subtle", "corrected_fracture": "neck"}
    rate(workspace, clinician, codes[0], **kept)
    save_draft(workspace, clinician, open_review(workspace, clinician, codes[1]).shown, RATING | kept)
    list(predict_cases(workspace, language=Language.DUTCH))
    list(predict_cases(workspace, language=Language.ENGLISH))
    assert [open_review(workspace, clinician, code).fields for code in codes[:2]] == [kept, kept]


def test_a_late_table_does_not_dissolve_a_rated_case(workspace, clinician, source):
    run_import(workspace, [png(source / "1.png", 1), png(source / "2.png", 2)])
    for case in list(list_cases(workspace)):
        rate(workspace, clinician, case["id"], comment="seen")
    (problem,) = run_import(
        workspace, table=table(source / "t.csv", ["case_id", "file"], ["1", "1.png;2.png"])
    ).problems
    assert "ratings" in problem.cause
    assert len(exported(workspace)) == 2


def test_a_corrected_report_is_kept_beside_the_one_that_it_corrects(workspace, clinician, codes):
    generated = open_review(workspace, clinician, codes[0]).generated.body
    rate(workspace, clinician, codes[0], corrected_report=generated.replace("\n", "\r\n"))
    assert exported(workspace, "corrected_report") == [(None,)]
    for _ in range(2):
        rate(workspace, clinician, codes[0], corrected_report="=No fracture.")
    assert exported(workspace, "generated_report", "corrected_report", "revision") == [
        (generated, "=No fracture.", 2)
    ]
    assert open_review(workspace, clinician, codes[0]).fields["corrected_report"] == "=No fracture."
    list(predict_cases(workspace, language=Language.DUTCH))
    assert "corrected_report" not in open_review(workspace, clinician, codes[0]).fields
