from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.case_list import list_cases
from core.intake import TableOptions, run_import
from core.jobs import stage_uploads
from domain.errors import CoxaError
from tests.intake.support import summary
from tests.support import dicom, noise, png, stored_bytes, table


@settings(max_examples=40)
@given(st.permutations(range(6)), st.sets(st.integers(1, 5)))
def test_rows_and_films_find_each_other_in_any_order(fresh, tmp_path, order, breaks):
    parts = [
        dicom(tmp_path / "1.dcm", noise(1), AccessionNumber="00101", StudyInstanceUID="1.1"),
        dicom(tmp_path / "2.dcm", noise(2), AccessionNumber="00101", StudyInstanceUID="1.1"),
        dicom(tmp_path / "3.dcm", noise(3), StudyInstanceUID="1.2"),
        png(tmp_path / "ap.png", 4),
        png(tmp_path / "lateral.png", 5),
        table(
            tmp_path / "cases.csv",
            ["Accession Number", "StudyInstanceUID", "File name", "Report"],
            ["101", "", "", "by accession"],
            ["", "1.2", "", "by study"],
            ["A3", "", "AP.png", "by file"],
            ["A3", "", f"{tmp_path.name}\\lateral", ""],
            ["A4", "", "", "no films"],
        ),
    ]
    with fresh() as workspace:
        edges = [0, *sorted(breaks), 6]
        for start, stop in pairwise(edges):
            given_now = order[start:stop]
            films = [parts[index] for index in given_now if index < 5]
            assert run_import(workspace, films, parts[5] if 5 in given_now else None).problems == []
        assert summary(workspace) == [("by accession", 2), ("by file", 2), ("by study", 1), ("no films", 0)]


def test_folders_tell_files_of_one_name_apart(workspace, source):
    png(source / "b" / "1.png", 1)
    run_import(
        workspace, [source], table(source / "t.csv", ["file", "report"], ["a/1.png", "A"], ["b/1.png", "B"])
    )
    assert summary(workspace) == [("A", 0), ("B", 1)]


@pytest.mark.parametrize("table_first", [True, False])
def test_a_row_never_takes_a_film_from_another_folder(workspace, source, table_first):
    steps = [
        {"paths": [png(source / "p1" / "2020" / "ap.png", 1)]},
        {"table": table(source / "t.csv", ["file", "report"], ["p2/2020/ap.png", "P2"])},
    ]
    for step in steps[:: -1 if table_first else 1]:
        run_import(workspace, **step)
    assert summary(workspace) == [("", 1), ("P2", 0)]


def test_an_upload_answers_to_its_name_under_one_folder_only(workspace, source):
    run_import(workspace, stage_uploads(workspace, [("ap.png", png(source / "ap.png", 1).read_bytes())]))
    for patient in ("p1", "p2", "p1"):
        run_import(
            workspace, table=table(source / "t.csv", ["file", "report"], [f"{patient}/ap.png", patient])
        )
    assert summary(workspace) == [("p1", 1), ("p2", 0)]


def test_a_film_that_has_arrived_is_no_longer_awaited(workspace, source):
    run_import(workspace, table=table(source / "t.csv", ["file", "report"], ["p1/ap.png", "P1"]))
    run_import(workspace, [png(source / "p1" / "ap.png", 1)])
    run_import(workspace, stage_uploads(workspace, [("ap.png", png(source / "ap.png", 2).read_bytes())]))
    assert summary(workspace) == [("", 1), ("P1", 1)]


def test_a_file_name_alone_replaces_no_report(workspace, source):
    run_import(
        workspace, [png(source / "1.png", 1)], table(source / "t.csv", ["file", "report"], ["1.png", "A"])
    )
    (problem,) = run_import(
        workspace, table=table(source / "t.csv", ["file", "report"], ["1.png", "B"])
    ).problems
    assert "only a file name" in problem.cause
    assert summary(workspace) == [("A", 1)]


def test_a_name_and_numbers_leave_a_report_that_came_first(workspace, source):
    report = "José Müller-Wu, MRN-1234.567 (2020/123456): Garden II, 12.5 mm."
    rows = table(source / "t.csv", ["accession", "report"], ["2020/123456", report])
    run_import(workspace, table=rows)
    header = {"PatientName": "MULLER-WU^JOSE", "PatientID": "1234.567", "AccessionNumber": "2020/123456"}
    run_import(workspace, [dicom(source / "film", **header)])
    assert run_import(workspace, table=rows).replaced_reports == 0
    assert summary(workspace) == [
        ("[removed] [removed]-[removed], [removed] ([removed]): Garden II, 12.5 mm.", 1)
    ]
    assert "Müller".encode() not in stored_bytes(workspace)


def test_a_vaguer_label_does_not_replace_a_precise_one(workspace, source):
    changed = [
        run_import(workspace, table=table(source / "t.csv", ["id", "label"], ["1", label])).replaced_labels
        for label in ("neck", "yes", "none")
    ]
    assert changed == [0, 0, 1]


def test_a_name_that_fits_two_cases_is_refused(workspace, source):
    run_import(workspace, [png(source / "a" / "1.png", 1), png(source / "b" / "1.png", 2)])
    (problem,) = run_import(
        workspace, table=table(source / "t.csv", ["file", "report"], ["1.png", "A"])
    ).problems
    assert (
        str(problem) == "t.csv, line 2: 2 cases have its file name; add the study UID or the file's folder."
    )
    assert summary(workspace) == [("", 1), ("", 1)]


def test_a_second_export_with_the_same_file_names_stays_apart(workspace, source):
    for seed, name in enumerate("AB"):
        rows = table(source / f"{name}.csv", ["file", "report"], ["1.png", name])
        run_import(workspace, [png(source / name / "1.png", seed)], rows)
    assert summary(workspace) == [("A", 1), ("B", 1)]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        (["accession", "patient_id"], ["A1", "8"], "another patient id"),
        (["accession", "study_uid"], ["A1", "9.9"], "another study UID"),
        (["file"], ["1.dcm; 2.dcm"], "two different examinations"),
        (["accession"], [""], "no accession number"),
    ],
)
def test_a_row_that_contradicts_the_films_is_refused(workspace, source, header, row, cause):
    dicom(source / "1.dcm", noise(1), AccessionNumber="A1", PatientID="7")
    dicom(source / "2.dcm", noise(2), PatientID="7")
    (problem,) = run_import(
        workspace, [source], table(source / "t.csv", [*header, "report"], [*row, "text"])
    ).problems
    assert cause in problem.cause
    assert summary(workspace) == [("", 1), ("", 1)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["report", "age"], ["text", "80"]], "no column that says which case"),
        ([["case_id", "fracture"], ["1", "maybe"]], "line 2: 'maybe' in column fracture is not understood"),
        ([["case_id", "file", "date"], ["1", "a", "2019-01-20"], ["1", "b", "2021-05-20"]], "in study_date"),
        ([["case_id", "fracture"], ["1", "2"]], "'2' in column fracture"),
        ([["case_id", "fracture", "fracture_type"], ["1", "no", "neck"]], "contradict"),
        ([["accession", "report"], ["1.23457E+11", "text"]], "a spreadsheet has rounded"),
        ([["case_id", "study_date"], ["1", "03/04/2020"]], "ambiguous date"),
        ([["case_id", "file", "report"], ["1", "a", "x"], ["1", "b", "y"]], "differs in report"),
    ],
)
def test_a_faulty_table_stores_nothing(workspace, source, rows, cause):
    with pytest.raises(CoxaError, match=cause):
        run_import(workspace, [png(source / "1.png", 1)], table(source / "t.csv", *rows))
    assert summary(workspace) == []


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("No fracture", "none"),
        ("0", "none"),
        ("non-fractured", "none"),
        ("TRUE", "fracture"),
        ("Fracture", "fracture"),
        ("Femoral neck fracture", "neck"),
        ("collumfractuur", "neck"),
        ("femoral_neck", "neck"),
        ("Neck of femur", "neck"),
        ("mediale collumfractuur", "neck"),
        ("Intertrochanteric hip fracture", "trochanteric"),
        ("no hip fracture", "none"),
        ("Intertrochanteric", "trochanteric"),
        ("unknown", None),
        ("", None),
        ("n/a", None),
    ],
)
def test_labels_are_read_as_people_write_them(workspace, source, cell, expected):
    run_import(workspace, table=table(source / "t.csv", ["id", "label"], ["1", cell]))
    (case,) = list_cases(workspace)
    assert (case["label"] or {}).get("fracture") == expected


def test_covariates_are_kept_unless_they_could_identify(workspace, source):
    header = ["CASEID", "Age", "Gender", "fall", "asa", "ward", "notes", "pc4", "yob"]
    rows = table(
        source / "t.csv", header, ["1", ">89", "female", "yes", "3", "West", "lives alone", "1234", "1923"]
    )
    outcome = run_import(workspace, table=rows, options=TableOptions(keep=["Ward", "ASA"]))
    assert outcome.left_out_columns == ["notes", "pc4", "yob"]
    assert next(list_cases(workspace))["covariates"] == {
        "age": 90,
        "sex": "F",
        "fall": 1,
        "asa": 3,
        "ward": "West",
    }


def test_a_changed_report_is_a_new_version(workspace, source):
    for report in ("first", "amended"):
        outcome = run_import(workspace, table=table(source / "t.csv", ["case_id", "report"], ["1", report]))
    assert (outcome.replaced_reports, summary(workspace)) == (1, [("amended", 0)])


def test_every_way_of_saving_a_table_gives_the_same_cases(shared, workspace):
    run_import(workspace, table=shared / "tables" / "clean.csv")
    clean = list(list_cases(workspace))
    assert clean[3]["report"] == "#NOF ~5mm~ *left* a_b_c $1 $2 [x](y) <5 mm, >2 fragments"
    assert len({case["patient"] for case in clean}) == 3
    for path in (shared / "tables").iterdir():
        if cause := {"ambiguous_dates": "ambiguous date", "conflicting_duplicate": "differ in report"}.get(
            path.stem
        ):
            with pytest.raises(CoxaError, match=cause):
                run_import(workspace, table=path)
        else:
            assert run_import(workspace, table=path).rows == 4
        assert list(list_cases(workspace)) == clean


@pytest.mark.parametrize(
    ("header", "cells", "columns"),
    [
        (["Name", "Surname"], ["Anna", "Canary"], {}),
        (["Patient Last Name", "PAT_FIRST_NAME"], ["Canary", "Anna"], {}),
        (["Patient name"], ["Canary, Anna"], {"patient_name": "ignore"}),
        (["Patient", "MRN"], ["Canary, Anna", "7"], {}),
    ],
)
def test_names_leave_the_report_from_any_column_of_names(workspace, source, header, cells, columns):
    film = dicom(source / "1.dcm", AccessionNumber="A1", PatientID="7")
    rows = table(
        source / "t.csv",
        ["accession", "report", "Exam name", *header],
        ["A1", "Anna Canary, Bedside film.", "Bedside", *cells],
    )
    assert not run_import(workspace, [film], rows, options=TableOptions(columns=columns)).problems
    assert summary(workspace) == [("[removed] [removed], Bedside film.", 1)]


@pytest.mark.parametrize("apart", [False, True])
def test_a_row_finds_a_study_by_its_second_film(workspace, source, apart):
    films = [
        dicom(source / f"{number}.dcm", noise(number), StudyInstanceUID="1.1", PatientName="Canary")
        for number in (1, 2)
    ]
    run_import(workspace, table=table(source / "t.csv", ["file", "report"], ["2.dcm", "Canary fell."]))
    for paths in [films[:1], films[1:]] if apart else [films]:
        outcome = run_import(workspace, paths)
    assert (outcome.new_cases, outcome.unmatched) == (0, [])
    assert summary(workspace) == [("[removed] fell.", 2)]


@pytest.mark.parametrize(
    ("second", "left_over"), [("Canary fell.", []), ("Canary tripped.", [("[removed] tripped.", 0)])]
)
def test_a_row_for_each_film_of_a_study_may_come_first(workspace, source, second, left_over):
    for number in (1, 2):
        dicom(source / "films" / str(number), noise(number), StudyInstanceUID="1.1", PatientName="Canary")
    rows = table(source / "t.csv", ["file", "report"], ["1", "Canary fell."], ["2", second])
    run_import(workspace, table=rows)
    run_import(workspace, [source / "films"])
    assert summary(workspace) == [("[removed] fell.", 2), *left_over]
    assert b"Canary" not in stored_bytes(workspace)


def test_a_name_counts_that_only_a_second_copy_of_the_film_has(workspace, source):
    bare = dicom(source / "a.dcm", StudyInstanceUID="1.1")
    run_import(workspace, [bare], table(source / "t.csv", ["file", "report"], ["a", "Canary fell."]))
    run_import(workspace, [dicom(source / "b.dcm", StudyInstanceUID="1.1", PatientName="Canary")])
    assert summary(workspace) == [("[removed] fell.", 1)]
