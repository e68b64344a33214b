import io
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.studies.exports import Export, available, export
from core.studies.protocol import from_toml
from core.studies.record import ShownText
from tests.exports.records import crossover, csv_rows, one_rating, rating_study, sheets, spss, text_question
from tests.support import ROOT

BROKEN = "a\ud800b\x00c\x1bd"


def unpacked(record):
    with zipfile.ZipFile(io.BytesIO(export(record, Export.ZIP))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_listing_the_files_loads_no_heavy_library():
    code = "import sys, core.studies.exports; print({'pandas', 'pyreadstat', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_every_file_has_its_own_label_and_a_media_type():
    assert len({kind.label for kind in Export}) == len(Export)
    assert all("/" in kind.media_type for kind in Export)
    assert available(crossover()) == list(Export)


@pytest.mark.parametrize(
    "record",
    [rating_study(), rating_study(closed=False), crossover(), crossover((), ())],
    ids=["closed", "open", "crossover", "empty"],
)
def test_the_archive_holds_everything_that_applies(record):
    files = unpacked(record)
    assert [*files, Export.ZIP] == available(record)
    assert files["wide.csv"] == export(record, Export.WIDE)
    assert from_toml(files["protocol.toml"]) == record.protocol
    assert b"</html>" in files["report.html"]


@pytest.mark.parametrize("simulated", [False, True])
def test_every_file_says_when_it_is_simulated(simulated):
    record = replace(crossover(name="骨" * 60), simulated=simulated)
    for name, rows in sheets(record).items():
        assert {row["simulated"] for row in rows} == {simulated}
        assert {row["simulated"] for row in csv_rows(record, Export(f"{name}.csv"))} == {str(int(simulated))}
    columns, meta = spss(record)
    assert (set(columns["simulated"]), meta.file_label.startswith("SIMULATED")) == ({simulated}, simulated)
    for kind in (Export.IMRMC, Export.PROTOCOL):
        assert (b"SIMULATED" in export(record, kind).splitlines()[0]) == simulated


def test_the_report_says_when_it_is_simulated():
    assert b"simulated" in export(replace(crossover(), simulated=True), Export.REPORT).lower()


def test_a_broken_character_anywhere_blocks_nothing():
    record = one_rating([text_question("why")], {"why": BROKEN}, {"why": [BROKEN]})
    pick = rating_study().protocol.question("side").model_copy(update={"options": {"a": BROKEN, "b": "b"}})
    questions = tuple(ask.model_copy(update={"prompt": BROKEN}) for ask in (*record.protocol.questions, pick))
    protocol = record.protocol.model_copy(update={"name": BROKEN, "title": BROKEN, "questions": questions})
    items = [replace(record.items[0], texts=[ShownText(*[BROKEN] * 4)])]
    record, mended = replace(record, protocol=protocol, items=items), "a\ufffdb\ufffdc\ufffdd"

    found, (columns, meta) = sheets(record), spss(record)
    assert found["items"][0]["text_1"] == found["wide"][0]["why_themes"] == columns["why"][0] == mended
    assert meta.column_names_to_labels["why"] == meta.variable_value_labels["side"][1] == mended
    assert tomllib.loads(unpacked(record)["protocol.toml"].decode())["title"].startswith("a\ufffdb")


# Readers trim the ends of a text, and XML reads a carriage return as a line feed.
_letters = st.characters(exclude_categories=("Cs", "Cc", "Cn")) | st.sampled_from("=@+-\"',;\n\t<>&_x0")
_texts = st.text(_letters, max_size=400).map(str.strip).filter(bool)
_keys = st.sampled_from(["a", "a_themes", "a_2", "by", "by_2", "copied", "copied_2", "seconds", "themes"])


@settings(max_examples=40)
@given(st.dictionaries(_keys, _texts | st.integers(-(10**6), 10**6), min_size=1))
@example({"a": "骨" * 10_000, "by": "- no fracture", "copied": -1})
def test_every_answer_comes_back_from_every_format(answers):
    kinds = {key: "text" if isinstance(answer, str) else "number" for key, answer in answers.items()}
    record = one_rating([{"key": k, "kind": kind, "prompt": f"On {k}"} for k, kind in kinds.items()], answers)
    found, (columns, _), (in_csv,) = sheets(record), spss(record), csv_rows(record, Export.WIDE)
    assert {row["question"]: row["answer"] for row in found["long"]} == answers
    for key, answer in answers.items():
        (entry,) = (row for row in found["codebook"] if row["meaning"].endswith(f"On {key}"))
        assert found["wide"][0][entry["column"]] == columns[entry["spss_name"]][0] == answer
        assert in_csv[entry["column"]] in (str(answer), f"'{answer}")
        assert not in_csv[entry["column"]].startswith(("=", "@", "+"))
