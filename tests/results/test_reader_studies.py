from dataclasses import replace

import pytest
from sklearn.metrics import roc_auc_score

from core.documents import to_html, to_text
from core.studies.results import analyse
from tests.results.records import charts, headlines, row, rows, simulated


@pytest.fixture(scope="module")
def record():
    return simulated("reader-study", effect=0.5, size=(6, 40, None))


@pytest.fixture(scope="module")
def document(record):
    return analyse(record)


def test_a_readers_figures_match_a_plain_count(record, document):
    read = [each for each in record.ratings if each.rater.code == "R02" and each.item.arm == "aided"]
    found = row(document, "Readers", reader="R02", treatment="aided")
    expected = roc_auc_score(
        [each.item.truth for each in read], [each.answers["confidence"] for each in read]
    )
    assert found["auc"]["value"] == pytest.approx(expected)
    for figure, truth in (("sensitivity", True), ("specificity", False)):
        right = sum(each.answers["fracture"] == truth for each in read if each.item.truth is truth)
        assert (found[figure]["value"], found[figure]["n"]) == (right / 20, 20)


def test_the_auc_is_primary_and_the_rest_get_holms_correction(document):
    auc, *secondary = rows(document, "Differences")
    assert (auc["comparison"], auc["holm_p"]) == ("aided minus unaided", auc["p"])
    assert auc["difference"]["value"] > 0
    assert [each["measure"] for each in secondary] == ["sensitivity", "specificity", "seconds"]
    smallest = min(secondary, key=lambda each: each["p"])
    assert smallest["holm_p"] == pytest.approx(3 * smallest["p"])
    assert row(document, "Reading time", treatment="aided")["mean_seconds"]["n"] == 240
    assert len(charts(document)[0].figure.data) == 12


@pytest.mark.parametrize(("margin", "outcome"), [(0.01, "not shown"), (0.3, "shown")])
def test_equivalence_follows_the_90_per_cent_interval(margin, outcome):
    record = simulated("reader-study", size=(5, 40, None), analysis={"margin": margin})
    found = row(analyse(record), "Equivalence")
    assert found["equivalent"] == outcome
    assert (-margin < found["90_ci_low"] and found["90_ci_high"] < margin) == (outcome == "shown")


def test_a_reader_who_did_not_finish_is_left_out_and_counted(record):
    document = analyse(replace(record, ratings=record.ratings[1:]))
    assert "5 readers read 40 cases" in headlines(document)[0]
    assert "not finishing: 1." in headlines(document)[0]
    left_out = row(document, "Readers left out")
    assert (left_out["reader"], left_out["readings"], left_out["out_of"]) == ("R01", 79, 80)
    assert not rows(document, "Readers", reader="R01")


def test_the_methods_name_an_outside_text_and_vouch_only_for_coxas_model():
    record = simulated("reader-study", size=(2, 8, None), arms=[{"name": "draft", "source": "other"}])
    text = " ".join(to_text(analyse(record)).split())
    assert "The aided reading also showed the texts 'draft' (from other)." in text
    assert "train or tune 'other' is not known" in text


def with_items(record, **changes):
    ratings = [replace(each, item=replace(each.item, **changes)) for each in record.ratings]
    return replace(record, items=[replace(item, **changes) for item in record.items], ratings=ratings)


def constant(record):
    answers = {"fracture": 1, "confidence": 50}
    return replace(record, ratings=[replace(each, answers=answers) for each in record.ratings])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda record: replace(record, ratings=record.ratings[:80]), "there is only one reader"),
        (lambda record: with_items(record, truth=True), "a class has no cases"),
        (constant, "every rating is the same"),
        (lambda record: replace(record, ratings=record.ratings[::2]), "no reader read every case"),
        (lambda record: replace(record, ratings=[]), "there are no answers"),
    ],
)
def test_what_cannot_be_estimated_says_why(record, change, reason):
    document = analyse(change(record))
    assert f"not estimable: {reason}" in " ".join(headlines(document))
    assert to_html(document)


def test_cases_that_share_a_patient_bring_a_warning(record, document):
    assert "too narrow" in " ".join(to_text(analyse(with_items(record, patient="P"))).split())
    assert "too narrow" not in " ".join(to_text(document).split())
