import csv
import stat
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pyreadstat
import pytest

from core.studies.exports import Export, export
from tests.exports.records import crossover, csv_rows, one_rating, rating_study, spss, text_question
from tests.support import program


def read_by_pspp(record, folder):
    """GNU PSPP shares no code with the writer, and warns of anything in a file that is out of order."""
    (folder / "in.sav").write_bytes(export(record, Export.SPSS))
    command = [program("pspp-convert"), "--labels", folder / "in.sav", folder / "out.csv"]
    assert subprocess.run(command, capture_output=True, check=True, timeout=60).stderr == b""
    with (folder / "out.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_values_labels_and_levels():
    columns, meta = spss(rating_study())
    assert list(columns) == [*csv_rows(rating_study(), Export.WIDE)[0], "age", "gender", "internship"]
    assert columns["shift"] == [-1, None, None]
    assert columns["why"] == ["#NOF ~5mm~ *left* $1 $2", "=1+1", ""]
    assert (columns["arm"], columns["side"], columns["age"]) == ([1, 2, 2], [2, None, None], [24, None, None])
    assert meta.column_names_to_labels["language"] == "Fit?"
    assert [meta.variable_value_labels[name] for name in ("language", "wrong", "side", "arm")] == [
        {1: "poor", 7: "good"},
        {0: "no", 1: "yes"},
        {1: "Links", 2: "Rechts"},
        {1: "original", 2: "generated"},
    ]
    levels = [meta.variable_measure[name] for name in ("language", "side", "seconds")]
    assert levels == ["ordinal", "nominal", "scale"]


def test_pspp_reads_the_same(tmp_path):
    first, second, third = read_by_pspp(rating_study(), tmp_path)
    names = ("arm", "language", "wrong", "side", "shift", "seconds", "gender", "saved_at_utc")
    expected = ["original", "good", "no", "Rechts", "-1", "12.5", "Man", "03/04/2026 09:30:15"]
    assert [first[name] for name in names] == expected
    assert (second["why"], third["role"], third["language"].strip()) == ("=1+1", "adjudicator", "")


def test_the_codebook_gives_the_files_names_and_numbers():
    columns, meta = spss(rating_study())
    entries = [row for row in csv_rows(rating_study(), Export.CODEBOOK) if row["spss_name"]]
    assert {row["spss_name"] for row in entries} == set(columns)
    assert {(row["spss_name"], int(row["spss_value"]), row["label"]) for row in entries if row["value"]} == {
        (name, *label) for name, labels in meta.variable_value_labels.items() for label in labels.items()
    }


def test_reserved_words_and_long_similar_keys(tmp_path):
    keys = ["with", "with_2", "to", "all", "k" * 40, "k" * 39 + "_"]
    record = one_rating(list(map(text_question, keys)), {key: f"on {key}" * 60 for key in keys})
    (row,) = read_by_pspp(record, tmp_path)
    names = ["with_3", "with_2", "to_2", "all_2", *keys[4:]]
    assert [row[name] for name in names] == [f"on {key}" * 60 for key in keys]
    renamed = {row["column"]: row["spss_name"] for row in csv_rows(record, Export.CODEBOOK)}
    assert [renamed[key] for key in keys] == names


def test_the_longest_answers_survive(tmp_path):
    answers = {"answer_a": "é" * 10_000, "answer_b": "a" + "骨" * 9_999, "answer_c": "🦴" * 10_000}
    (row,) = read_by_pspp(one_rating(list(map(text_question, answers)), answers), tmp_path)
    row["answer_c"] += row["answer_c_part2"]
    assert {key: row[key] for key in answers} == answers


def test_labels_are_cut_between_characters_and_alike_options_stay_apart():
    options = {"a" * 500: "🦴" * 499 + "a", "a" * 499 + "b": "🦴" * 499 + "b"}
    question = {"key": "pick", "kind": "choice", "prompt": "a" + "骨" * 499, "options": options}
    record = one_rating([question], {"pick": "a" * 499 + "b"})
    columns, meta = spss(record)
    assert columns["pick"] == [2]
    assert meta.column_names_to_labels["pick"] == "a" + "骨" * 83 + "..."
    assert meta.variable_value_labels["pick"] == dict.fromkeys((1, 2), "🦴" * 29 + "...")
    assert question["prompt"] in {row["meaning"] for row in csv_rows(record, Export.CODEBOOK)}


def test_a_category_that_the_protocol_does_not_list_gets_the_next_number():
    question = {"key": "pick", "kind": "choice", "prompt": "Which?", "options": ["a", "b"]}
    columns, meta = spss(one_rating([question], {"pick": "c"}))
    assert (columns["pick"], meta.variable_value_labels["pick"]) == ([3], {1: "a", 2: "b", 3: "c"})


def test_an_empty_study_keeps_its_variables(tmp_path):
    columns, meta = spss(crossover(readers=()))
    assert (columns["confidence"], meta.readstat_variable_types["confidence"]) == ([], "double")
    assert read_by_pspp(crossover(readers=()), tmp_path) == []


@pytest.mark.parametrize("fails", [False, True])
def test_the_temporary_folder_is_private_and_goes_at_once(tmp_path, monkeypatch, fails):
    write, modes = pyreadstat.write_sav, []

    def watched(frame, path, **options):
        write(frame, path, **options)
        modes.append(stat.S_IMODE(Path(path).parent.stat().st_mode))
        if fails:
            raise OSError("the disk is full")

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(pyreadstat, "write_sav", watched)
    with pytest.raises(OSError, match="full") if fails else nullcontext():
        export(rating_study(), Export.SPSS)
    assert (modes, list(tmp_path.iterdir())) == ([0o700], [])
