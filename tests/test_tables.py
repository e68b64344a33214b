import csv
import io
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.tables import (
    Row,
    Table,
    column_name,
    dates,
    is_missing,
    is_numeric,
    numbers,
    read_table,
    without_repeats,
)
from domain.dates import DateOrder
from domain.errors import CoxaError

SHARED = Path(__file__).parents[2] / "shared" / "data" / "tables"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared tables are absent")
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read_content(content, name="t.csv", **options):
        path = folder / name
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read_content


def values(table):
    return [list(row.cells.values()) for row in table.rows]


def column_of(*texts, delimiter=""):
    rows = tuple(Row(line, {"x": text}) for line, text in enumerate(texts, start=2))
    return Table("t.csv", ("x",), rows, delimiter)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Patient ID ", "patient_id"),
        ("PatientID", "patient_id"),
        ("StudyInstanceUID", "study_instance_uid"),
        ("SOPInstanceUIDs", "sop_instance_uids"),
        ("Age (years)", "age_years"),
        ("Röntgen-\ndatum", "röntgen_datum"),
    ],
)
def test_column_names(title, name):
    assert column_name(title) == name


@pytest.mark.parametrize("expected", [(), ("id", "report")])
@pytest.mark.parametrize(
    "content",
    [
        'id,report\n007,"Röntgen 30°, links"\n008,geen fractuur\n',
        "\ufeffID;Report\r\n007;Röntgen 30°, links\r\n008;geen fractuur\r\n",
        "id;report\r007;Röntgen 30°, links\r008;geen fractuur".encode("cp1252"),
        "id\treport\r\n007\tRöntgen 30°, links\r\n008\tgeen fractuur\r\n".encode("utf-16"),
        "sep=;\nid;report\n007;Röntgen 30°, links\n008;geen fractuur\n",
        "Report\n\nid|report\n007|Röntgen 30°, links\n|\nid|report\n008|geen fractuur\n",
        'id, report\n007 , "Röntgen 30°, links"\n008, geen\xa0fractuur\0\0\n',
        "id;report\n;(free text)\n007;Röntgen 30°, links\n008;geen fractuur\n",
        "id;report\n007;Röntgen 30°, links;\n008;geen fractuur;\n",
        '{"ID": "007", "report": "Röntgen 30°, links"}\n\n{"id": "008", "report": "geen fractuur"}',
    ],
)
def test_one_table_as_people_save_it(read, content, expected):
    table = read(content, expected=expected)
    assert table.columns == ("id", "report")
    assert values(table) == [["007", "Röntgen 30°, links"], ["008", "geen fractuur"]]


def test_lines_are_numbered_as_in_an_editor(read):
    table = read('Export\r\n\r\nid,report\r\n1,"a\r\nb"\r\n\r\n2,c\r\n')
    assert table.rows == (Row(4, {"id": "1", "report": "a\nb"}), Row(7, {"id": "2", "report": "c"}))


def test_a_value_that_is_an_expected_name_is_not_the_header(read):
    assert read("nr,label\n1,none\n2,fracture\n", expected=["fracture"]).columns == ("nr", "label")


def test_a_single_column_keeps_its_commas(read):
    assert values(read("report\nno fracture, left\nnormal\n", expected=["report"])) == [
        ["no fracture, left"],
        ["normal"],
    ]


def test_unnamed_columns_and_omitted_last_cells(read):
    table = read(",id,side,\n0,a,left,\n1,b\n")
    assert table.columns == ("column_1", "id", "side")
    assert values(table) == [["0", "a", "left"], ["1", "b", ""]]


def test_encoding_option(read):
    content = "id,name\n1,Łódź\n".encode("cp1250")
    assert values(read(content, encoding="cp1250")) == [["1", "Łódź"]]
    with pytest.raises(CoxaError, match="line 2: this is not utf-8"):
        read(content, encoding="utf-8")
    with pytest.raises(CoxaError, match="not a known encoding"):
        read(content, encoding="dutch")


def test_json_values(read):
    table = read('{"a": 84.0, "b": true, "c": null}\n{"a": 0.5, "d": [1], "c": "\\ud800"}', "t.jsonl")
    assert values(table) == [["84", "true", "", ""], ["0.5", "", "\ufffd", "[1]"]]


def test_workbook_sheet_header_and_values(read):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Field", "Meaning"])
    workbook.active.append(["id", "The case"])
    sheet = workbook.create_sheet("Cases")
    sheet["B2"] = "Hip export"
    sheet.append([None, "ID", "Age", "Seen", "Fracture"])
    sheet.append([None, "007", 84.0, date(2020, 3, 4), True])
    sheet.append([None, None, 0.1 + 0.2, datetime(2020, 3, 4, 9, 30), False])
    sheet.merge_cells("B4:B5")
    assert read(workbook, "t.xlsx", expected=["id", "age"]).rows == (
        Row(4, {"id": "007", "age": "84", "seen": "2020-03-04", "fracture": "true"}),
        Row(5, {"id": "007", "age": "0.3", "seen": "2020-03-04T09:30:00", "fracture": "false"}),
    )


def test_a_stray_cell_in_the_far_corner_is_refused(read):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD5000"] = "id", "x"
    with pytest.raises(CoxaError, match="5,000 rows and 16,384 columns"):
        read(workbook, "t.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv is empty"),
        (" \n,,\n", "t.csv is empty"),
        ('id,report\n1,"open\n2,b\n', "t.csv, line 2: a quote is not closed"),
        ('id,report\n1,"open\n2,"b"\n', "line 2: a quote is not closed"),
        ("id,report\n1,a\n2,b, c\n", "line 3: the row has 3 cells but the header has 2"),
        ("id,report\n1,a, b\n2,c, d\n", "line 2: the row has 3 cells"),
        ("id,report,note\n1,a,\n2,b, c,\n", "line 3: the row has 4 cells"),
        ("id,report\n1,first line\nsecond line\n", "line 3: the row has only 1 of"),
        ("id,age,report\n1,80,first line\nno fracture, left\n", "line 3: the row has only 2 of"),
        ("Patient ID,PatientID\n1,2\n", "line 1: columns 1 and 2 have the duplicate name 'patient_id'"),
        ("001,left\n002,right\n", "line 1: .* add a header row"),
        ("id,age\n1,80\n2,70\nTotal,150\n", "line 4: the last row is a total"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0\0", "binary file"),
        (b"PK\x03\x04cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0locked", "password"),
        ("<html><table></table></html>", "web page"),
        ('{"id": 1}\n{"id": ', "line 2: this is not valid JSON"),
        ('{"id": 1}\n[2]', "line 2: this is not a JSON object"),
        ('{"id": 1, "id": 2}', "line 1: two fields have the duplicate name"),
        pytest.param("id,report\n1," + "x" * 1_000_001, "line 2: a cell is longer", id="long-csv"),
        pytest.param('{"id": "' + "x" * 1_000_001 + '"}', "line 1: a cell is longer", id="long-json"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(CoxaError, match=message):
        read(content)


def test_absent_and_oversized_files(tmp_path):
    path = tmp_path / "t.csv"
    with pytest.raises(CoxaError, match="cannot be read"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(CoxaError, match="200 MB"):
        read_table(path)


@pytest.mark.parametrize(
    ("texts", "delimiter", "result"),
    [
        (["21,5", "NA", "-", "1,234", "-3"], ",", [21.5, None, None, 1.234, -3]),
        (["21,5", "1.234"], ";", [21.5, 1234]),
        (["21.5", "1,234"], ",", [21.5, 1234]),
        (["1.234,5", "1.234", "1 234"], "", [1234.5, 1234, 1234]),
        (["1.234", "1e-3", ".5", "\N{MINUS SIGN}2"], "", [1.234, 0.001, 0.5, -2]),
        (["1,234"], ";", [1.234]),
        (["0.125", "1.234"], ";", [0.125, 1.234]),
    ],
)
def test_numbers(texts, delimiter, result):
    assert numbers(column_of(*texts, delimiter=delimiter), "x") == result


@pytest.mark.parametrize(
    ("texts", "delimiter", "message"),
    [
        (["1.234"], ";", "line 2: '1.234' in column x is ambiguous"),
        (["1,234"], ",", "ambiguous"),
        (["21,5", "1.234"], "", "line 3: .* ambiguous"),
        (["1", "about 2"], "", "line 3: 'about 2' in column x is not a number"),
        (["1e999"], "", "not a number"),
        (["1.2.840"], "", "not a number"),
    ],
)
def test_numbers_refused(texts, delimiter, message):
    with pytest.raises(CoxaError, match=message):
        numbers(column_of(*texts, delimiter=delimiter), "x")


def test_numeric_and_missing():
    assert is_numeric(column_of("1,5", "n/a", "unknown"), "x")
    assert not is_numeric(column_of("1", "left"), "x")
    assert not is_numeric(column_of("", "NULL"), "x")
    assert [is_missing(text) for text in (" N/A ", "", "0", "none")] == [True, True, False, False]
    with pytest.raises(CoxaError, match="no column 'age'; its columns are x"):
        is_numeric(column_of("1"), "age")


@pytest.mark.parametrize(
    "text",
    [
        "2020-03-14",
        "2020/3/14 09:30",
        "2020-03-14T23:30:00.5+01:00",
        "20200314",
        "20200314093000.123",
        "14.03.20",
        "3/14/2020 9:30 AM",
        "14-mrt-2020",
        "14. März 2020",
        "Saturday, March 14th, 2020",
        "14MAR2020:09:30:00",
    ],
)
def test_date_spellings(text):
    assert dates(column_of(text, "NA"), "x") == [date(2020, 3, 14), None]


def test_date_order_comes_from_the_column_or_the_caller():
    assert dates(column_of("03/04/2020", "25/04/2020"), "x")[0] == date(2020, 4, 3)
    assert dates(column_of("03/04/2020", "04/25/2020"), "x")[0] == date(2020, 3, 4)
    assert dates(column_of("03/04/2020"), "x", order=DateOrder.MDY) == [date(2020, 3, 4)]
    assert dates(column_of("04/04/2020"), "x") == [date(2020, 4, 4)]


@pytest.mark.parametrize(
    ("texts", "order", "message"),
    [
        (["2020-03-14", "03/04/2020"], None, "line 3: '03/04/2020' .* give the date order .* YYYY-MM-DD"),
        (["25/04/2020", "04/25/2020"], None, "line 3: .* not day-first, unlike line 2"),
        (["25/04/2020"], DateOrder.MDY, "not month-first"),
        (["2021-02-29"], None, "not a date"),
        (["43904"], None, "not a date"),
    ],
)
def test_dates_refused(texts, order, message):
    with pytest.raises(CoxaError, match=message):
        dates(column_of(*texts), "x", order=order)


def test_repeats(read):
    table = without_repeats(read("id,side\n1,left\n1,left\n,left\n,right\n"), ["id"])
    assert [row.line for row in table.rows] == [2, 4, 5]
    with pytest.raises(CoxaError, match=r"lines 2 and 4: .* same id but differ in side"):
        without_repeats(read("id,side\n1,left\n2,left\n1,right\n"), ["id"])


def parsed(path):
    table = without_repeats(read_table(path), ["case_id"])
    typed = zip(table.rows, dates(table, "study_date"), numbers(table, "bmi"), strict=True)
    return [row.cells | {"study_date": day, "bmi": bmi} for row, day, bmi in typed]


@needs_shared
def test_shared_tables():
    refused = {"ambiguous_dates.csv": "ambiguous date", "conflicting_duplicate.csv": "lines 2 and 8"}
    clean = parsed(SHARED / "clean.csv")
    assert [row["bmi"] for row in clean] == [21.5, 27.0, None, 19.2]
    for path in SHARED.iterdir():
        if path.name in refused:
            with pytest.raises(CoxaError, match=refused[path.name]):
                parsed(path)
        else:
            assert parsed(path) == clean, path.name


@quick
@given(st.lists(st.text("ab ,;|\t\"\n'é1", max_size=20), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(read, reports, delimiter):
    rows = [[str(number), report] for number, report in enumerate(reports)]
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows([["id", "report"], *rows])
    table = read(output.getvalue(), encoding="utf-8", expected=["id", "report"])
    assert values(table) == [[number, report.strip()] for number, report in rows]


@quick
@given(st.binary(max_size=60) | st.text('a1,;."{}:-e \n\r', max_size=40))
def test_any_file_is_read_or_refused_in_one_line(read, content):
    message = ""
    try:
        table = read(content)
        for column in table.columns:
            (numbers if is_numeric(table, column) else dates)(table, column)
    except CoxaError as error:
        message = str(error)
    assert "\n" not in message
