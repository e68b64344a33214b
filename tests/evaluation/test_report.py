import json

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, precision_recall_fscore_support, roc_auc_score

from core.documents import Chart, Table, to_html, to_records, to_text
from core.evaluation.report import compare_models, evaluate, headline_figures
from core.stats import Estimate
from domain.findings import FractureType
from domain.verdicts import Verdict
from tests.evaluation.support import NECK, NONE, THREE, TWO, case, prose, rows, scores_of, simulated
from tests.serving import chromium

EVERY_KIND = [
    case("found", NECK, Verdict.FRACTURE, 0.1, 0.8, 0.1),
    case("lacking type", FractureType.OTHER, Verdict.FRACTURE, 0.2, 0.2, 0.6),
    case("unstated, found", FractureType.UNSPECIFIED, Verdict.FRACTURE, 0.3, 0.6, 0.1),
    case("unstated, missed", FractureType.UNSPECIFIED, Verdict.NOT_CLEARED, 0.8, 0.1, 0.1),
    case("refused", NECK, Verdict.REFUSED),
    case("uncertain", NONE, Verdict.UNCERTAIN, 0.55, 0.35, 0.1),
    case("cleared", NONE, Verdict.NO_FRACTURE, 0.9, 0.05, 0.05),
    case("unlabelled", FractureType.UNKNOWN, Verdict.NO_FRACTURE, 0.9, 0.05, 0.05),
]


def test_figures_count_every_labelled_case_as_worked_by_hand():
    scores = scores_of(EVERY_KIND, left_out={"after surgery": 3})
    assert {name: (each.value, each.n) for name, each in headline_figures(scores).items()} == {
        "AUC": (7 / 10, 7),
        "Sensitivity": (3 / 5, 5),
        "Specificity": (1 / 2, 2),
        "Coverage": (5 / 7, 7),
        "Accuracy over all classes": (2 / 6, 6),
    }
    document = evaluate(scores)
    assert [each.value for each in rows(document, "Main figures")["Sensitivity"]] == [3 / 5, 3 / 4]
    assert list(rows(document, "Left out of every figure").values()) == [[3], [1]]
    assert rows(document, "Cases by reference and verdict") == {
        "No fracture": [1, 0, 0, 1, 0, 2],
        "Neck": [0, 1, 0, 0, 1, 2],
        "Other fracture": [0, 0, 1, 0, 0, 1],
        "Fracture, type not stated": [1, 1, 0, 0, 0, 2],
    }


def test_a_model_of_two_classes_is_right_about_a_fracture_of_any_type():
    figures = headline_figures(scores_of([case("a", NECK, Verdict.FRACTURE, 0.1, 0.9, classes=TWO)], TWO))
    assert list(figures) == ["AUC", "Sensitivity", "Specificity", "Coverage"]
    assert figures["Sensitivity"].value == 1


@pytest.mark.parametrize("seed", range(4))
def test_table_2_agrees_with_scikit_learn(seed):
    scores = simulated(150, seed)
    views = [[list(view.probabilities.values()) for view in each.views] for each in scores.cases]
    truths = [THREE.index(each.truth) for each in scores.cases]
    fused = [list(each.probabilities.values()) for each in scores.cases]
    ways = {
        "Per view": [(t, view) for t, own in zip(truths, views, strict=True) for view in own or [[]]],
        "Per case, mean of views": zip(truths, [own and list(np.mean(own, 0)) for own in views], strict=True),
        "Per case, own fusion": zip(truths, fused, strict=True),
    }
    document = evaluate(scores)
    for way, readings in ways.items():
        truth, call = np.transpose([(t, np.argmax(chances) if chances else -1) for t, chances in readings])
        for title, labels in ("All classes", [1, 2, 0]), ("Fracture against none", [1, 0]):
            columns = np.minimum([truth, call], max(labels))
            found = [cells for (counted, _), cells in rows(document, title, 2).items() if counted == way]
            expected = np.transpose(
                precision_recall_fscore_support(*columns, labels=labels, average=None)[:3]
            )
            assert [[each.value for each in cells[:3]] for cells in found] == pytest.approx(expected)
            assert found[0][3].value == pytest.approx(accuracy_score(*columns))


@pytest.mark.parametrize("seed", range(10))
def test_refusing_the_worst_cases_raises_no_figure(seed):
    scores = simulated(60, seed, TWO)
    worst_first = sorted(scores.cases, key=lambda each: each.probabilities.get(each.truth, 1))
    refused = [case(each.case, each.truth, Verdict.REFUSED) for each in worst_first[:5]]
    after = headline_figures(scores_of(refused + worst_first[5:], TWO))
    assert all(after[name].value <= before.value for name, before in headline_figures(scores).items())


def test_subgroups_and_the_evidence_peak_agree_with_counting():
    cases = [each for each in simulated(200).cases if each.probabilities]
    document = evaluate(scores_of(cases))
    group = [each for each in cases if each.groups["sex"] == "sex 1"]
    size, area, *_ = rows(document, "By sex")["sex 1"]
    expected = roc_auc_score([c.truth is NONE for c in group], [c.probabilities[NONE] for c in group])
    assert (size, area.value) == (len(group), pytest.approx(expected))
    peaks = [view.peak_on_box for each in cases for view in each.views if each.truth is not NONE]
    ((share,),) = rows(document, "Evidence on the fracture").values()
    assert (share.n, share.value) == (len(peaks), np.mean(peaks))


def test_a_model_that_sees_only_hardware_is_at_chance_within_strata():
    def seen(number, truth, hardware):
        groups = {"hardware": str(hardware), "scanner": str(number)}
        return case(str(number), truth, Verdict.UNCERTAIN, 0.5 - hardware / 9, 0.3, 0.2, groups=groups)

    kinds = [(NECK, 1)] * 18 + [(NONE, 1), (NECK, 0)] * 2 + [(NONE, 0)] * 18
    document = evaluate(scores_of([seen(number, *kind) for number, kind in enumerate(kinds)]))
    assert rows(document, "Main figures")["AUC"][0].value == 0.9
    assert rows(document, "AUC within strata")["Every case"][0].value == 0.5
    assert rows(document, "By scanner")["the 29 smallest"][0] == 29


@pytest.mark.parametrize("seed", range(30))
def test_on_any_few_cases_each_figure_has_its_interval_or_a_reason(seed):
    pool = EVERY_KIND + simulated(12).cases
    chosen = np.random.default_rng(seed).choice(len(pool), seed % len(pool), replace=False)
    scores = scores_of([pool[index] for index in chosen])
    documents = [evaluate(scores), *([compare_models(scores, scores)] if len(chosen) > 1 else [])]
    for document in documents:
        assert " nan" not in to_text(document)
        json.dumps(list(to_records(document)), allow_nan=False)
        json.dumps([each.draw() for each in document.blocks if isinstance(each, Chart)], allow_nan=False)
        tables = (each for each in document.blocks if isinstance(each, Table))
        for cell in (cell for table in tables for row in table.rows for cell in row):
            if isinstance(cell, Estimate) and not cell.reason:
                assert cell.low - 1e-9 <= cell.value <= cell.high + 1e-9


def test_a_prevalence_unlike_the_assumed_one_is_pointed_out():
    assert "may be too low" in prose(evaluate(simulated(200, prevalence=0.1)))
    assert "may be too" not in prose(evaluate(simulated(200, prevalence=0.4)))


def test_synthetic_scores_say_so_in_the_headline_and_every_table_and_chart():
    scores = simulated(50, synthetic=True)
    for document in evaluate(scores), compare_models(scores, scores):
        assert "synthetic" in document.blocks[0].text
        assert all("Synthetic" in each.title for each in document.blocks if isinstance(each, Table | Chart))
        assert all("Synthetic" in str(each.draw()) for each in document.blocks if isinstance(each, Chart))
    assert "synthetic" not in to_text(evaluate(simulated(50))).lower()


def test_a_browser_draws_the_three_plots(tmp_path):
    report, faults = tmp_path / "report.html", []
    report.write_bytes(to_html(evaluate(simulated(100))))
    with chromium() as browser:
        page = browser.new_page()
        page.on("pageerror", faults.append)
        page.goto(report.as_uri())
        assert page.locator(".chart:has(.trace path, .hm image)").count() == 3
    assert faults == []
