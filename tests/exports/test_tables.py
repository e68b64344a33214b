import csv
from dataclasses import replace
from datetime import datetime

import pytest

from core.studies.exports import Export, export
from core.studies.protocol import PRESETS, from_preset
from core.studies.record import ShownText, StudyRecord
from tests.exports.records import csv_lines, csv_rows, one_rating, rating_study, sheets, text_question

BEFORE = "rater,role,case,patient,item,arm,stratum,finding,truth,position,session"
AFTER = "seconds,revision,saved_at_utc,analysed,copied,synthetic,simulated"
TABLES = [Export.LONG, Export.WIDE, Export.RATERS, Export.ITEMS, Export.CODEBOOK]


def lines(record, kind):
    content = export(record, kind)
    assert content.startswith(b"\xef\xbb\xbf")
    return content.decode("utf-8-sig").splitlines()


def test_wide_has_a_row_for_each_rating():
    assert lines(rating_study(), Export.WIDE) == [
        f"{BEFORE},language,wrong,side,shift,why,why_themes,{AFTER}",
        "R1,rater,C1,P1,I1,original,,neck,1,1,1,7,0,right,-1,#NOF ~5mm~ *left* $1 $2,side; style,"
        "12.5,2,2026-03-04 09:30:15,1,0,0,0",
        "R2,rater,C2,P2,I2,generated,long,none,0,2,1,1,,,,'=1+1,,,1,,0,1,1,0",
        "R3,adjudicator,C2,P2,I2,generated,long,none,0,1,1,,1,,,,,,1,,0,1,1,0",
    ]


def test_long_has_a_row_for_each_answer():
    header, first, *_ = lines(rating_study(), Export.LONG)
    assert header == f"{BEFORE},question,answer,themes,{AFTER}"
    assert first == "R1,rater,C1,P1,I1,original,,neck,1,1,1,language,7,,12.5,2,2026-03-04 09:30:15,1,0,0,0"
    rows = csv_rows(rating_study(), Export.LONG)
    assert [(row["rater"], row["question"], row["answer"], row["themes"]) for row in rows[1:]] == [
        ("R1", "wrong", "0", ""),
        ("R1", "side", "right", ""),
        ("R1", "shift", "-1", ""),
        ("R1", "why", "#NOF ~5mm~ *left* $1 $2", "side; style"),
        ("R2", "language", "1", ""),
        ("R2", "why", "'=1+1", ""),
        ("R3", "wrong", "1", ""),
    ]


def test_raters():
    assert lines(rating_study(), Export.RATERS) == [
        "rater,role,finished,checks,checks_failed,analysed,age,gender,internship,remarks,simulated",
        "R1,rater,1,2,0,1,24,man,,,0",
        "R2,rater,0,2,1,0,,,,'=1+1,0",
        "R3,adjudicator,0,0,0,0,,,,,0",
    ]


def test_an_item_is_one_row_with_its_texts_in_the_order_shown():
    first, second = rating_study().items
    both = replace(second, texts=[*second.texts, ShownText("original", "import", "", "Neck.")])
    assert lines(rating_study(items=[first, both]), Export.ITEMS) == [
        "item,case,patient,arm,stratum,finding,truth,copied,synthetic,text_1,text_1_arm,text_1_writer,"
        "text_1_version,text_2,text_2_arm,text_2_writer,text_2_version,simulated",
        "I1,C1,P1,original,,neck,1,0,0,Röntgen 30°,original,import,,,,,,0",
        "I2,C2,P2,generated,long,none,0,1,1,'- no fracture,generated,writer,1.2,Neck.,original,import,,0",
    ]


def test_the_workbook_holds_every_table_with_real_numbers_and_plain_text():
    found = sheets(rating_study())
    assert [f"{name}.csv" for name in found] == TABLES
    for name, rows in found.items():
        header, *in_csv = csv_lines(rating_study(), Export(f"{name}.csv"))
        assert (list(rows[0]), len(rows)) == (header, len(in_csv))
    first, second, _ = found["wide"]
    assert (first["shift"], first["saved_at_utc"]) == (-1, datetime(2026, 3, 4, 9, 30, 15))
    assert (first["why"], second["why"]) == ("#NOF ~5mm~ *left* $1 $2", "=1+1")
    assert [row["text_1"] for row in found["items"]] == ["Röntgen 30°", "- no fracture"]


def test_an_open_study_gives_away_no_arm_truth_or_text():
    found = sheets(rating_study(closed=False))
    telling = ("arm", "stratum", "finding", "truth", "copied", "text_1")
    rows = [*found["long"], *found["wide"], *found["items"]]
    assert {cell for row in rows for name, cell in row.items() if name.startswith(telling)} == {None}
    assert list(found["items"][0]) == list(sheets(rating_study())["items"][0])
    assert found["wide"][0]["language"] == 7


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_codebook_explains_every_column_of_an_empty_study(preset, language):
    record = StudyRecord(from_preset(preset, language=language), [], [], [])
    entries = [row for row in csv_rows(record, Export.CODEBOOK) if not row["value"]]
    assert all(row["meaning"] for row in entries)
    assert [(f"{row['table']}.csv", row["column"]) for row in entries] == [
        (kind, column) for kind in TABLES for column in csv_lines(record, kind)[0]
    ]


def test_the_codebook_labels_values():
    rows = [row for row in csv_rows(rating_study(), Export.CODEBOOK) if row["table"] == "wide"]

    def entries(column):
        fields = ("level", "range", "value", "label", "spss_value")
        return [tuple(map(row.get, fields)) for row in rows if row["column"] == column and row["value"]]

    assert entries("language") == [
        ("ordinal", "1 to 7", "1", "poor", "1"),
        ("ordinal", "1 to 7", "7", "good", "7"),
    ]
    assert entries("wrong") == [("nominal", "0 to 1", "0", "no", "0"), ("nominal", "0 to 1", "1", "yes", "1")]
    assert entries("side") == [("nominal", "", "left", "Links", "1"), ("nominal", "", "right", "Rechts", "2")]


def test_keys_that_collide_with_columns_keep_their_own_answers():
    keys = ["why", "why_themes", "analysed", "analysed_2", "themes"]
    record = one_rating(
        list(map(text_question, keys)),
        {key: f"on {key}" for key in keys},
        {"why": ["theme"]},
        [text_question("finished")],
        {"finished": "in June"},
    )
    (row,) = csv_rows(record, Export.WIDE)
    assert {name: cell for name, cell in list(row.items())[11:-7] if cell} == {
        "why": "on why",
        "why_themes_2": "theme",
        "why_themes": "on why_themes",
        "analysed_3": "on analysed",
        "analysed_2": "on analysed_2",
        "themes": "on themes",
    }
    assert row["analysed"] == "1"
    (rater,) = csv_rows(record, Export.RATERS)
    assert (rater["finished"], rater["finished_2"]) == ("0", "in June")
    assert [row["question"] for row in csv_rows(record, Export.LONG)] == keys
    meanings = {row["column"]: row["meaning"] for row in csv_rows(record, Export.CODEBOOK)}
    assert meanings["analysed_3"] == "(analysed) Why?"


def test_a_theme_with_a_semicolon_stays_one_theme():
    themes = ["side; type", 'said "old"', "style"]
    (row,) = csv_rows(one_rating([text_question("why")], {"why": "x"}, {"why": themes}), Export.WIDE)
    assert next(csv.reader([row["why_themes"]], delimiter=";", skipinitialspace=True)) == themes
