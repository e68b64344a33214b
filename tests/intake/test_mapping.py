import csv
from datetime import time, timedelta, timezone

import pytest

from core.case_list import list_cases
from core.intake import TableOptions, run_import
from core.intake.accession_lists import read_accession_numbers
from core.intake.preview import preview_import
from core.jobs import ImportRequest
from core.tables import read_table, times
from domain.errors import CoxaError
from tests.intake.support import summary
from tests.support import coxa, coxa_json, dicom, noise, png, stored_bytes, table


def only_case(workspace, source, cells, **options):
    rows = table(source / "t.csv", list(cells), list(cells.values()))
    outcome = run_import(workspace, table=rows, options=TableOptions(**options))
    (case,) = list_cases(workspace)
    return case, outcome.left_out_columns


@pytest.mark.parametrize(
    "lines",
    [
        "Accession No.;Patient ID;Forename;Surname;DOB;Exam date;Sex;Fracture;Side;Priority;Report\n"
        "A1;7;Anna;Canary;1940-03-02;2020-03-01;female;femoral neck;both;1;Anna Canary",
        "Onderzoeksnummer;Patiëntnummer;Voornaam;Achternaam;Geb.datum;Datum;Geslacht;Fractuur;Zijde;Prioriteit;Verslag\n"
        "A1;7;Anna;Canary;22-03-1940;01-03-2020;vrouw;collumfractuur;beiderzijds;1;Anna Canary",
        "Untersuchungs-Nr.;Pat.-ID;Vorname;Nachname;Geburtsdatum;Datum;Geschlecht;Fraktur;Seite;Priorität;Befund\n"
        "A1;7;Anna;Canary;22.03.1940;01.03.2020;weiblich;Schenkelhalsfraktur;beidseits;1;Anna Canary",
    ],
)
def test_columns_are_recognised_in_three_languages(workspace, source, lines):
    (source / "t.csv").write_text(lines, encoding="cp1252")
    outcome = run_import(
        workspace, [dicom(source / "film", AccessionNumber="A1", PatientID="7")], source / "t.csv"
    )
    (case,) = list_cases(workspace)
    assert (outcome.left_out_columns, case["films"]) == ([], 1)
    assert (case["label"]["fracture"], case["label"]["side"]) == ("neck", "both")
    assert {"age": 79, "sex": "F", "priority": "1", "year": 2020}.items() <= case["covariates"].items()
    assert not {b"anna", b"canary"} & set(stored_bytes(workspace).lower().split())
    assert not {"Anna", "Canary"} & set(case["report"].split())


def test_a_referrers_name_leaves_the_report(workspace, source):
    case, _ = only_case(
        workspace, source, {"id": "1", "Zuweiser": "Nachtigall", "Befund": "Wie Nachtigall sagt."}
    )
    assert (case["report"], case["covariates"]) == ("Wie [removed] sagt.", {})


def test_a_reports_sections_may_have_columns_of_their_own(workspace, source):
    cells = {
        "id": "1",
        "Indicatie": "Collumfractuur links",
        "Verslag": "Heup intact.",
        "Conclusie": "Geen fractuur.",
    }
    case, _ = only_case(workspace, source, cells)
    assert (
        case["report"]
        == "Indicatie: Collumfractuur links\nBevindingen: Heup intact.\nConclusie: Geen fractuur."
    )
    assert case["label"]["fracture"] == "none"


@pytest.mark.parametrize(
    "cells",
    [
        {
            "order time": "2020-03-14 23:40",
            "acquisition time": "2020-03-15T00:15:00",
            "first reading": "15 March 2020 1:00 AM",
            "signing": "20200316001530",
        },
        {
            "aanvraagdatum": "14-03-2020",
            "aanvraagtijd": "23:40",
            "onderzoeksdatum": "15-03-2020",
            "opnametijd": "0.15 uur",
            "verslagtijd": "15-03-2020 01:00",
            "geautoriseerd op": "16-03-2020 00:15:30",
        },
        {
            "ordered at": "2020-03-14T22:40Z",
            "study date": "2020-03-15T00:15+01:00",
            "reported at": "2020-03-15T02:00+02:00",
            "signed at": "2020-03-16 00:15:30",
        },
    ],
)
def test_the_times_of_an_examination_become_covariates(workspace, source, cells):
    case, left_out = only_case(workspace, source, {"id": "1"} | cells)
    minutes = {"waiting_minutes": 35, "reading_minutes": 45, "signing_minutes": 1440.5}
    assert (left_out, (minutes | {"hour": 0, "year": 2020}).items() <= case["covariates"].items()) == (
        [],
        True,
    )
    assert b"2020-03-1" not in stored_bytes(workspace)


@pytest.mark.parametrize(
    ("cells", "left_out"),
    [
        ({"order_time": "09:00", "signing_time": "11:00"}, ["order_time", "signing_time"]),  # which day?
        ({"order_time": "2020-03-15 10:30"}, []),  # entered afterwards
        ({"reading_time": "35", "signed": "by hand"}, ["reading_time", "signed"]),
    ],
)
def test_no_interval_is_guessed(workspace, source, cells, left_out):
    case, unused = only_case(workspace, source, {"id": "1", "acquired": "2020-03-15 10:00"} | cells)
    assert (unused, [name for name in case["covariates"] if name.endswith("minutes")]) == (left_out, [])


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("12:05 am", time(0, 5)),
        ("Sat 14 Mar 2020, 12:05 PM", time(12, 5)),
        ("14.03.2020 9.05 Uhr", time(9, 5)),
        ("14MAR2020:09:05:07", time(9, 5, 7)),
        ("90507.25", time(9, 5, 7)),
        ("0905", time(9, 5)),
        ("2020-03-14T09:05:07.123-0330", time(9, 5, 7, tzinfo=timezone(-timedelta(hours=3.5)))),
        ("14.03.20", None),
        ("14 March 2020", None),
        ("20200314", None),
        ("2020-03-14 00:00:00", None),
    ],
)
def test_times_are_read_as_people_write_them(source, cell, expected):
    assert times(read_table(table(source / "t.csv", ["id", "at"], ["a", cell])), "at") == [expected]


def test_a_spreadsheets_day_numbers_are_not_taken_for_times(workspace, source):
    with pytest.raises(CoxaError, match="in column acquired is not a time"):
        only_case(workspace, source, {"id": "1", "acquired": "43904.40278"})


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"nr": "accession"}, "'accession' is not a field"),
        ({"number": "accession_number"}, "has no column 'number'"),
        ({"nr": "report", "text": "report"}, "nr and text are both mapped to report"),
        ({"nr": "case_id", "text": "order_time"}, "'soon' in column text is not a time"),
    ],
)
def test_a_faulty_mapping_is_refused(workspace, source, columns, cause):
    with pytest.raises(CoxaError, match=cause):
        only_case(workspace, source, {"nr": "1", "text": "soon"}, columns=columns)


def test_a_saved_mapping_reads_the_next_export(workspace, source):
    def export(number):
        header = ["Ordre n°", "Compte rendu", "Text", "Chute", "Date"]
        return table(source / "t.csv", header, [number, f"rapport {number}", "other", "yes", "03/04/2020"])

    at = ("-w", workspace.folder)
    columns = ("Ordre n°=accession_number", "Compte rendu=report", "chute=ignore")
    mapped = [word for column in columns for word in ("--column", column)]
    coxa("import", "--table", export(1), *mapped, "--date-order", "dmy", "--save-mapping", "RIS", *at)
    (outcome,) = coxa_json("import", "--table", export(2), "--mapping", "RIS", *at)
    assert outcome["left_out_columns"] == ["text", "chute"]
    assert summary(workspace) == [("rapport 1", 0), ("rapport 2", 0)]


def test_unmatched_rows_and_films_are_listed_until_they_meet(workspace, source):
    for number in (1, 2):
        dicom(source / "films" / f"CANARY{number}", noise(number), AccessionNumber=f"A{number}")
    rows = table(source / "t.csv", ["accession", "report"], ["A1", "one"], ["A3", "three"])
    listing, at = source / "problems.csv", ("-w", workspace.folder)
    said = coxa(
        "import", source / "films", "--table", rows, "--problems", listing, "--screen-later", "--json", *at
    )
    assert "CANARY" not in said.stdout + said.stderr
    with listing.open(encoding="utf-8-sig") as file:
        listed = list(csv.DictReader(file))
    assert [(row["source"], row["problem"][:7]) for row in listed] == [
        ("t.csv, line 3", "no film"),
        (str(source / "films" / "CANARY2"), "no row "),
    ]
    assert {case["id"] for case in coxa_json("cases", "--unmatched", *at)} == {row["case"] for row in listed}
    late = dicom(source / "late", noise(3), AccessionNumber="A3")
    assert run_import(workspace, [late], table(rows, ["accession", "age"], ["A2", "80"])).unmatched == []


def test_a_preview_stores_nothing(workspace, source):
    dicom(source / "films" / "1", AccessionNumber="101")
    dicom(source / "films" / "2", Modality="MR")
    png(source / "films" / "3.png", 3)
    png(source / "films" / "4.png", 4)
    rows = table(
        source / "t.csv",
        ["accession", "file", "label", "ward"],
        ["00101", "", "no", "B"],
        ["", "3", "neck", "C"],
    )
    assert preview_import(workspace, ImportRequest(paths=[source / "films"], table=rows)).sentences == [
        "The table has 2 rows, 0 with a report.",
        "Its labels: none 1, neck 1.",
        "Columns left out: ward.",
        "Found 4 files. They are: films 3, skipped (MR) 1.",
        "Films with a row: 2 of those 3. Without one: 4.png.",
    ]
    assert (summary(workspace), list(workspace.folder.rglob("*.gz"))) == ([], [])


@pytest.mark.parametrize(
    "content",
    [b"A1\nA2", b'Accession No.\r\n"A1"\r\n\r\nA2\r\nA1\r\n', b"A1, A2;", "A1\nA2".encode("utf-16")],
)
def test_a_list_of_accession_numbers_is_read_as_it_was_saved(source, content):
    (source / "list.txt").write_bytes(content)
    assert read_accession_numbers(source / "list.txt") == ("A1", "A2")
