from dataclasses import replace
from urllib.parse import unquote

import pytest

from core.studies.exports import Export, available, export
from core.studies.record import Rater
from domain.errors import CoxaError
from tests.exports.records import crossover, csv_rows, rating_study


def read(record):
    """By the rules of iMRMC's own reader."""
    lines = export(record, Export.IMRMC).decode("ascii").splitlines()
    assert min(map(len, lines)) > 1
    start = [line.upper().startswith("BEGIN DATA:") for line in lines].index(True)
    marks = ("N0:", "N1:", "NR:", "NM:")
    sizes = [int(line[3:]) for mark in marks for line in lines[:start] if mark in line.upper()]
    truths, scores = {}, {}
    for line in lines[start + 1 :]:
        reader, case, arm, score = "".join(line.split()).split(",")
        found, key = (truths, case) if reader in ("truth", "-1") else (scores, (reader, case, arm))
        assert key not in found
        found[key] = int(score)
    readers, cases, arms = ({key[place] for key in scores} for place in range(3))
    assert cases <= set(truths)
    assert sizes == [*map(list(truths.values()).count, (0, 1)), len(readers), len(arms)]
    return truths, scores


def test_layout():
    assert export(crossover(["R1"], ["C1", "C2"]), Export.IMRMC).decode().splitlines() == [
        "Coxa study reader-study",
        "Scores are the answers to the question confidence",
        *("N0: 1", "N1: 1", "NR: 1", "NM: 2", "BEGIN DATA:"),
        *("truth,C1,truth,1", "truth,C2,truth,0"),
        *("R1,C1,unaided,2", "R1,C1,aided,3", "R1,C2,unaided,4", "R1,C2,aided,5"),
    ]


def test_only_analysed_raters_scores_on_cases_with_a_truth():
    record = crossover()
    first = record.ratings[0]
    left_out = [
        replace(first, rater=Rater("R3", checks=1, checks_failed=1)),
        replace(first, rater=Rater("R4", adjudicator=True)),
        replace(first, rater=Rater("R5"), answers={"fracture": 1}),
        replace(first, item=replace(first.item, case="C9", truth=None)),
    ]
    assert read(replace(record, ratings=[*record.ratings, *left_out])) == read(record)


def test_a_reader_short_of_a_reading_is_left_out_once_the_study_closes():
    record = replace(crossover(), ratings=crossover().ratings[1:])
    assert {reader for reader, _, _ in read(record)[1]} == {"R2"}
    assert [row["analysed"] for row in csv_rows(record, Export.RATERS)] == ["0", "1"]
    assert [row["analysed"] for row in csv_rows(replace(record, closed=False), Export.RATERS)] == ["", ""]


def test_awkward_names_stay_apart():
    readers, cases = ["truth", "-1", "a b", "ab"], ["1,2", "Röntgen\n30°", "\ud800"]
    truths, scores = read(crossover(readers, cases, name="x\nBEGIN DATA:\nnr: 9"))
    assert [unquote(case, errors="surrogatepass") for case in truths] == cases
    assert {unquote(reader) for reader, _, _ in scores} == set(readers)


def test_no_readings():
    assert read(crossover(readers=())) == ({}, {})


@pytest.mark.parametrize("record", [rating_study(), replace(crossover(), closed=False)])
def test_only_a_closed_crossover_has_one(record):
    assert available(record) == [kind for kind in Export if kind is not Export.IMRMC]
    with pytest.raises(CoxaError, match="closed"):
        export(record, Export.IMRMC)
