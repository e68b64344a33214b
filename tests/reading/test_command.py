import csv
import json

import pytest

from tests.support import coxa, coxa_json, table

FIELDS = ("id", "fracture", "side", "uncertain")


def test_the_labelled_reports_are_read_right(shared):
    path = shared / "reports" / "hip_model_labelled.csv"
    with path.open(encoding="utf-8") as file:
        expected = [
            (row["id"], row["fracture"], row["side"], row["uncertain"] == "1") for row in csv.DictReader(file)
        ]
    assert [tuple(map(line.get, FIELDS)) for line in coxa_json("report", "read", "--table", path)] == expected


def test_a_text_a_pipe_and_a_table_read_alike_and_create_no_workspace(tmp_path):
    report, at = "V.a. pertrochantäre Fraktur re.", ("-w", tmp_path / "none")
    rows = table(tmp_path / "t.csv", ["ID", "Report"], ["007", report], ["8", ""], ["9", "A fracture."])
    (given,) = coxa_json("report", "read", report, *at)
    piped = json.loads(coxa("report", "read", "-", "--json", *at, input=report, encoding="utf-8").stdout)
    first, empty, vague = coxa_json("report", "read", "--table", rows, *at)
    assert given == piped == first | {"id": "1"}
    assert [tuple(map(line.get, FIELDS)) for line in (first, empty, vague)] == [
        ("007", "trochanteric", "right", True),
        ("8", "unknown", "unknown", False),
        ("9", "other", "unknown", False),
    ]
    assert [given["text"][start:end] for start, end in given["evidence"]["side"]] == ["re"]
    assert not (tmp_path / "none").exists()


def test_a_column_of_conclusions_is_read_too_and_so_is_a_pipe_from_windows(tmp_path):
    rows = table(
        tmp_path / "t.csv",
        ["Report ID", "Befund", "Beurteilung"],
        ["A7", "Keine Schenkelhalsfraktur.", "Pertrochantäre Fraktur rechts"],
    )
    (line,) = coxa_json("report", "read", "--table", rows)
    assert tuple(map(line.get, FIELDS)) == ("A7", "trochanteric", "right", False)
    piped = coxa(
        "report", "read", "-", "--json", input="Eine Schenkelhalsfraktur ist möglich.", encoding="cp1252"
    )
    assert json.loads(piped.stdout)["uncertain"] is True


def test_radlex_adds_concepts_in_its_workspace(workspace, source):
    def names():
        (line,) = coxa_json("report", "read", "No widgetoma.", "-w", workspace.folder)
        return {concept["name"]: concept["status"] for concept in line["concepts"]}

    assert names() == {}
    coxa(
        "report",
        "radlex",
        table(source / "r.csv", ["rid", "name", "parent_rid"], ["RID999999", "widgetoma", ""]),
        "-w",
        workspace.folder,
    )
    assert names() == {"widgetoma": "negated"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a report's text or a --table"),
        (["t.csv"], "t.csv is a file's name"),
        (["--table", "t.csv"], "has no column 'report'"),
        (["--table", "twice.csv"], "the same id but differ"),
    ],
)
def test_a_failure_is_one_sentence(tmp_path, arguments, message):
    table(tmp_path / "t.csv", ["id", "words"], ["1", "No fracture."])
    table(tmp_path / "twice.csv", ["id", "report"], ["1", "No fracture."], ["1", "A fracture."])
    result = coxa("report", "read", *arguments, succeeds=False, cwd=tmp_path)
    assert (message in result.stderr, result.stdout) == (True, "")
