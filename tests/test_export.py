import csv
import io
from datetime import date, datetime, timedelta, timezone

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.export import Sheet, to_csv, to_xlsx


def csv_rows(sheet):
    return list(csv.reader(io.StringIO(to_csv(sheet).decode("utf-8-sig"), newline="")))


def opened(*sheets):
    return openpyxl.load_workbook(io.BytesIO(to_xlsx(*sheets)))


def single(value):
    return Sheet("Cases", ["x"], [[value]])


def test_csv_bytes():
    sheet = Sheet("s", ["a", "b"], [["Röntgen 30°", -1], [True, None], [date(2020, 3, 4), float("nan")]])
    assert to_csv(sheet) == "\ufeffa,b\r\nRöntgen 30°,-1\r\ntrue,\r\n2020-03-04,\r\n".encode()


@pytest.mark.parametrize("text", ["=1+1", "@x", "- no fracture", "+31 6", " =1", "-1+1"])
def test_formulas_stay_text(text):
    sheet = Sheet("s", [text], [[text]])
    assert csv_rows(sheet) == [["'" + text], ["'" + text]]
    assert [(cell.value, cell.data_type) for cell in opened(sheet).active["A"]] == [(text, "s")] * 2


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ("Röntgen 30°", "Röntgen 30°"),
        ("007", "007"),
        ("https://example.org/a", "https://example.org/a"),
        ("<r>a & b</r>", "<r>a & b</r>"),
        ("a\ud800b\x00c\vd", "a\ufffdb\ufffdc\nd"),
        (-1, -1),
        (0.25, 0.25),
        (True, True),
        (1234567890123456789, "1234567890123456789"),
        (float("nan"), None),
        (float("-inf"), "-inf"),
        (date(2020, 3, 4), datetime(2020, 3, 4)),
        (date(1899, 1, 1), "1899-01-01"),
        (datetime(2020, 3, 4, 9, tzinfo=timezone(timedelta(hours=1))), datetime(2020, 3, 4, 8)),
    ],
)
def test_xlsx_cells(value, stored):
    cell = opened(single(value)).active["A2"]
    assert (cell.value, type(cell.value), cell.hyperlink) == (stored, type(stored), None)


def test_xlsx_layout():
    worksheet = opened(Sheet("Cases", ["id", "report"], [[1, "x" * 500]])).active
    assert worksheet.freeze_panes == "A2"
    assert worksheet["A1"].font.bold
    assert [int(worksheet.column_dimensions[letter].width) for letter in "AB"] == [8, 60]


def test_long_text_goes_on_in_the_next_column():
    sheet = Sheet("s", ["report", "n"], [["a" * 32_766 + "🦴b", 1], ["short", 2]])
    assert list(opened(sheet).active.values) == [
        ("report", "report (part 2)", "n"),
        ("a" * 32_766, "🦴b", 1),
        ("short", None, 2),
    ]


def test_sheet_names_are_made_valid_and_distinct():
    sheets = [Sheet(name, ["x"], []) for name in ("a/b?", "A B", "", "x" * 40, "History")]
    assert opened(*sheets).sheetnames == ["a b", "A B (2)", "Sheet", "x" * 31, "History (2)"]


def test_a_ragged_sheet_is_a_programming_error():
    with pytest.raises(ValueError, match="needs 2 cells"):
        Sheet("s", ["a", "b"], [[1]])


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("=@\"',\n\r\ud800\x01"), max_size=40))
def test_no_text_blocks_an_export_or_becomes_a_formula(text):
    sheet = Sheet(text, [text, "n"], [[text, 1]])
    _, (written, number) = csv_rows(sheet)
    assert number == "1"
    assert not written.startswith(("=", "@", "+"))
    assert opened(sheet).active["A2"].data_type != "f"


def test_equal_values_of_different_types_stay_apart():
    sheet = Sheet("s", ["x"], [[1], [True], [1.0], ["1"]])
    assert csv_rows(sheet)[1:] == [["1"], ["true"], ["1.0"], ["1"]]
    assert [cell.data_type for cell in opened(sheet).active["A"][1:]] == ["n", "b", "n", "s"]


@pytest.mark.parametrize("text", ["=1+1", "- no fracture", "007"])
def test_text_that_excel_could_reinterpret_stays_text_after_an_edit(text):
    assert opened(single(text)).active["A2"].number_format == "@"


def test_text_that_looks_like_markup_is_written_in_any_style():
    texts = ["<r>header</r>", "<r>short</r>", "<r>" + "long " * 20 + "</r>"]
    assert [
        cell.value for cell in opened(Sheet("s", texts[:1], [texts[1:2], texts[2:]])).active["A"]
    ] == texts


def test_repeated_and_empty_cells_keep_their_places():
    rows = [[number % 3, None if number % 2 else "12", f"row {number}"] for number in range(11)]
    rows.insert(4, [None, "", None])
    written = to_xlsx(Sheet("s", ["a", "b", "c"], rows), Sheet("empty", ["a"], []))
    expected = [("a", "b", "c"), *(tuple(None if cell == "" else cell for cell in row) for row in rows)]
    for read_only in (False, True):  # the second trusts the size that a sheet states
        full, empty = openpyxl.load_workbook(io.BytesIO(written), read_only=read_only)
        assert (list(full.values), list(empty.values)) == (expected, [("a",)])
