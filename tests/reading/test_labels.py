from random import Random

import pytest
from sqlalchemy import func, select

from core.access.accounts import add_user
from core.case_list import list_cases
from core.intake import run_import
from core.intake.deleting import delete_case
from core.labels import best_label
from core.reading import ahead
from core.reading.checks import check_reading, current_sample, draw_sample
from core.reading.columns import read_columns
from core.reading.labelling import count_unread, label_from_reports
from core.reading.listing import View, list_reports, open_report, unknown_headers
from core.reading.marking import disagreement, marked
from core.reading.site import HEADERS, own_headers, set_header, site_reader
from core.reports.headers import SectionKind
from core.reports.reader import Reader, read_report
from core.reports.reading import FINDING_NAMES
from db import Case, Label
from domain.errors import CoxaError
from domain.findings import Findings, FractureType, Side, Statement
from domain.people import NotAllowedError, Role
from tests.studies.support import Rater, opened
from tests.support import PASSWORD, table

NECK = "Displaced left femoral neck fracture, Garden IV."
ODD_HEADER = "Wat er speelt: collumfractuur links\nWat wij zien: heup in orde"


@pytest.fixture
def researcher(workspace):
    return add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER)


@pytest.fixture
def bring(workspace, source):
    def importing(*reports, fracture=""):
        rows = [[f"A{number}", report, fracture] for number, report in enumerate(reports)]
        return run_import(
            workspace, table=table(source / "t.csv", ["accession", "report", "fracture"], *rows)
        )

    return importing


def labels(workspace):
    with workspace.read() as session:
        best = (best_label(case.labels) for case in session.scalars(select(Case).order_by(Case.id)))
        return [label and (label.source, label.fracture, label.side, label.grade) for label in best]


def count_labels(workspace):
    with workspace.read() as session:
        return session.scalar(select(func.count(Label.id)))


def test_an_import_labels_cases_but_never_from_a_doubtful_or_silent_report(workspace, bring):
    outcome = bring(
        NECK,
        "Geen fractuur.",
        "V.a. Schenkelhalsfraktur rechts.",
        "Underexposed.",
        "Fracture of the right pubic ramus.",
    )
    assert labels(workspace) == [
        ("report", "neck", "left", "Garden IV"),
        ("report", "none", "unknown", None),
        None,
        None,
        ("report", "other", "right", None),
    ]
    assert outcome.readings == {"neck": 1, "none": 1, "uncertain": 1, "unknown": 1, "other": 1}
    assert next(list_cases(workspace))["label"]["displaced"] is True


def test_reading_again_adds_nothing_and_a_new_version_replaces_or_withdraws_the_label(workspace, bring):
    bring(NECK, NECK)
    assert (bring(NECK, NECK).readings, count_labels(workspace)) == ({}, 2)
    bring("No fracture.", "Please repeat.")
    assert labels(workspace) == [("report", "none", "unknown", None), None]


def test_an_imported_label_outranks_the_report_and_their_conflicts_are_listed(workspace, bring, researcher):
    bring(NECK, "No fracture.", "Please repeat.", fracture="yes")
    assert {label[:2] for label in labels(workspace)} == {("imported", "fracture")}
    lines, _ = list_reports(workspace, researcher, View.CONTRADICTED, "", 0)
    assert [line.start for line in lines] == ["No fracture."]


def test_a_correction_counts_until_it_is_undone_or_its_report_is_replaced(workspace, bring, researcher):
    bring(NECK)
    right_side = Statement(Findings(FractureType.NECK, Side.RIGHT))
    for statement, expected in (
        (right_side, ("report", "neck", "right", None)),
        (Statement(right_side.findings, uncertain=True), None),
        (
            Statement(Findings(FractureType.NONE, Side.LEFT, True), "Garden IV"),
            ("report", "none", "unknown", None),
        ),
        (read_report(NECK).statement, ("report", "neck", "left", "Garden IV")),
        (right_side, ("report", "neck", "right", None)),
    ):
        check_reading(workspace, researcher, 1, statement)
        assert labels(workspace) == [expected]
    bring(NECK.replace(" ", "  "))
    assert labels(workspace) == [expected]
    bring("No fracture.")
    assert labels(workspace) == [("report", "none", "unknown", None)]
    with pytest.raises(CoxaError, match="replaced"):
        check_reading(workspace, researcher, 1, right_side)


def test_a_check_overrules_an_imported_label_only_when_told_to(workspace, bring, researcher):
    bring(NECK, fracture="trochanteric")
    with_arthrosis = Statement(Findings(FractureType.NECK, Side.LEFT, arthrosis=True))
    for overrules, label, at_odds in (
        (False, ("imported", "trochanteric"), 1),
        (True, ("corrected", "neck"), 0),
    ) * 2:
        check_reading(workspace, researcher, 1, with_arthrosis, overrules=overrules)
        assert labels(workspace)[0][:2] == label
        assert list_reports(workspace, researcher, View.CONTRADICTED, "", 0)[1] == at_odds


def test_a_report_that_is_replaced_while_it_is_being_read_leaves_no_stale_label(workspace, bring):
    bring("No fracture.")
    set_header(workspace.folder, "Wat er speelt", SectionKind.HISTORY)
    label_from_reports(workspace, lambda _stage, done, _total: done or bring(NECK))
    assert labels(workspace)[0][:2] == ("report", "neck")


def test_a_case_that_is_deleted_while_its_report_is_being_read_stops_nothing(workspace, bring):
    bring("No fracture.", NECK)
    set_header(workspace.folder, "Wat er speelt", SectionKind.HISTORY)
    code = next(case["id"] for case in list_cases(workspace) if case["report"] == NECK)
    outcomes = label_from_reports(
        workspace, lambda _stage, done, _total: done or delete_case(workspace, code)
    )
    assert (outcomes, count_unread(workspace)) == ({"none": 1}, 0)


def test_reports_that_are_read_on_other_cores_give_the_same_readings(workspace, monkeypatch):
    monkeypatch.setattr(ahead, "MIN_REPORTS", 2)
    monkeypatch.setattr(ahead, "REPORTS_A_TASK", 2)
    set_header(workspace.folder, "Wat er speelt", SectionKind.HISTORY)
    reports = ["No fracture.", NECK, "Possible trochanteric fracture.", ODD_HEADER, "Heupfractuur.", NECK]
    with ahead.ReadingAhead(workspace.folder) as reading:
        reading.expect(reports[2::-2])
        assert list(reading.read(reports)) == read_columns(workspace.folder, reports)
        assert sum(map(len, reading._tasks.values())) == len(reports)


def test_a_reader_that_has_learnt_from_the_sample_is_not_scored_on_it(workspace, bring, researcher):
    bring(ODD_HEADER)
    draw_sample(workspace, researcher, 1)
    check_reading(workspace, researcher, 1, Statement(Findings(FractureType.NONE)))
    set_header(workspace.folder, "Wat er speelt", SectionKind.HISTORY)
    label_from_reports(workspace)
    sample = current_sample(workspace, researcher)
    assert (sample.accuracy["Fracture type"].value, sample.is_dated) == (0, True)


def test_a_sites_header_is_suggested_and_changes_the_label(workspace, bring, researcher):
    bring(ODD_HEADER, f"Findings: {NECK}")
    candidates, cases = unknown_headers(workspace, researcher)
    assert (sorted(candidates), len(cases)) == ([("Wat er speelt", 1), ("Wat wij zien", 1)], 1)
    assert labels(workspace)[0][1] == "neck"
    set_header(workspace.folder, "Wat er speelt", SectionKind.HISTORY)
    set_header(workspace.folder, "WAT WIJ ZIEN:", SectionKind.FINDINGS)
    assert count_unread(workspace) == 2
    label_from_reports(workspace)
    assert labels(workspace)[0] is None or labels(workspace)[0][1] == "none"
    assert unknown_headers(workspace, researcher) == ([], [])
    set_header(workspace.folder, "wat er speelt", None)
    assert own_headers(workspace.folder) == {"wat wij zien": SectionKind.FINDINGS}
    with pytest.raises(CoxaError, match="1 to 8 words"):
        set_header(workspace.folder, "", SectionKind.HISTORY)
    assert site_reader(workspace.folder).read(ODD_HEADER).sections[-1].header


def test_a_faulty_file_of_headers_stops_an_import_before_it_starts(workspace, bring):
    (workspace.folder / HEADERS).write_text("finding = 1")
    with pytest.raises(CoxaError, match="'finding' is not a section"):
        bring(NECK)
    assert list(list_cases(workspace)) == []


def test_the_sample_gives_the_readers_accuracy_and_picking_out_errors_does_not_bias_it(
    workspace, bring, researcher
):
    bring(*[f"{NECK} Note {number}." for number in range(30)])
    right, wrong = read_report(NECK).statement, Statement(Findings(FractureType.NECK, Side.RIGHT))
    draw_sample(workspace, researcher, 100)
    first = current_sample(workspace, researcher).next_report
    check_reading(workspace, researcher, first % 30 + 1, wrong)
    sample = current_sample(workspace, researcher)
    assert (sample.size, sample.checked, sample.accuracy["Fracture type"].value) == (30, 0, None)
    answers = iter([wrong] * 2 + [right] * 27)
    while (sample := current_sample(workspace, researcher)).next_report:
        check_reading(workspace, researcher, sample.next_report, next(answers))
    side, kind = sample.accuracy["Side, in fractures"], sample.accuracy["Fracture type"]
    # Wilson's interval for 27 of 30.
    assert (side.n, side.value, side.low, side.high) == pytest.approx((30, 0.9, 0.7438, 0.9654), abs=1e-4)
    assert kind.value == 1


def test_only_researchers_see_reports_and_not_those_of_their_own_blinded_study(
    workspace, bring, researcher, clinician
):
    bring(NECK, "No fracture.")
    with pytest.raises(NotAllowedError):
        open_report(workspace, clinician, 1)
    Rater(workspace, opened(workspace, "report-labelling", sampling={"size": 1}), "researcher")
    assert list_reports(workspace, researcher, View.ALL, "", 0)[1] == 1


def test_disagreements_are_marked_in_both_reports():
    found = disagreement(
        Reader(),
        "Conclusion: Suspected trochanteric fracture on the left.",
        "Collumfractuur links. Coxartrose.",
    )
    assert found.findings == ("fracture",)
    assert [
        [piece.text for piece in pieces if piece.finding] for pieces in (found.generated, found.original)
    ] == [
        ["Suspected trochanteric fracture"],
        ["Collumfractuur"],
    ]
    assert disagreement(Reader(), "Suspected fracture.", NECK) is None


def test_marking_loses_no_character():
    words, random = (
        f"{NECK} {ODD_HEADER} Findings: no <5 #NOF ~5mm~ *left* $1 \n rechts coxartrose".split(" "),
        Random(0),
    )
    for _ in range(200):
        reading = read_report(" ".join(random.choices(words, k=random.randrange(25))))
        assert "".join(piece.text for piece in marked(reading, FINDING_NAMES)) == reading.text
