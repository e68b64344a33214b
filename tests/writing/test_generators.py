"""From a workspace's reports to a generator that writes in their words."""

import json
import shutil

import pytest
from sqlalchemy import select

from core.intake import run_import
from core.prediction.choice import ModelChoice, activate
from core.prediction.pictures import DAMAGED
from core.prediction.stored_cases import predict_cases
from core.prediction.training import train_classifier
from core.report_training import corpus as pairing
from core.report_training.corpus import gather_pairs, other_reports
from core.report_training.testing import try_generator
from core.report_training.training import train_generator
from core.reports.headers import default_headers
from core.studies.design.pool import gather_pool
from core.studies.lifecycle import with_outside_arms
from core.studies.protocol import from_preset
from core.writing import composing
from db import Case, Patient
from domain.errors import CoxaError
from domain.recipe import GeneratorMethod, GeneratorRecipe
from domain.records import Split
from models.writing.writer import Writer
from tests.in_process import run, run_json
from tests.prediction.support import damage_a_film, marked_film, reported, tiny_recipe
from tests.support import table


@pytest.fixture
def model(workspace, source, tmp_path):
    reported(workspace, source)
    return train_classifier(workspace, workspace.models / "ours", tiny_recipe(tmp_path, epochs=15))


def trained(workspace, model, **settings):
    return train_generator(workspace, workspace.models / "writer", model, GeneratorRecipe(**settings))


def test_it_writes_in_the_hospitals_words_and_says_no_more_than_it_knows(workspace, source, model):
    at = ("-w", workspace.folder)
    assert "Table 4" in run("train", "reports", "--classifier", "ours", "--name", "writer", *at)
    card = (workspace.models / "writer" / "generator.json").read_text()
    assert {"okafor", "12", "march", "osteopenia"}.isdisjoint(
        map(str.lower, json.loads(card)["outline"]["words"])
    )
    activate(workspace, "writer")
    films = [marked_film(source / f"new-{kind}.png", 999, kind) for kind in ("neck", "trochanteric", "none")]
    neck, trochanteric, clear = run_json("predict", *films, *at)
    assert (neck["writer"], neck["report"]) == (
        "writer",
        "Findings: A clear fracture runs through the femoral neck.\nConclusion: Femoral neck fracture.",
    )
    assert trochanteric["report"].endswith("Conclusion: Pertrochanteric fracture.")
    assert (clear["writer"], "not ruled out" in clear["report"]) == (
        "structured",
        True,
    )  # too few necks to clear

    assert {case.report.writer for case in predict_cases(workspace, generator="structured")} == {"structured"}
    assert {case.report.writer for case in predict_cases(workspace, generator="writer")} == {
        "writer",
        "structured",
    }
    assert list(predict_cases(workspace, generator="writer")) == []
    assert {case.report.writer for case in predict_cases(workspace, language="nl")} == {"structured"}
    with pytest.raises(CoxaError, match="goes with version"):
        ModelChoice(workspace.folder, "starter", "writer")


def test_a_generator_that_only_errs_is_replaced_by_the_structured_writer(workspace, model, monkeypatch):
    generator = trained(workspace, model, epochs=1)
    wrong = composing.Draft("No fracture.", "No fracture.")
    monkeypatch.setattr(composing, "drafts", lambda _, briefs, **__: [[wrong]] * len(briefs))
    reports = [case.report for case in predict_cases(workspace, generator="writer")]
    assert {(each.writer, each.version) for each in reports} == {("structured", generator.version)}


def test_pairs_are_built_once_and_a_refusal_deals_nobody_a_part(workspace, source, monkeypatch):
    def splits():
        with workspace.read() as session:
            return set(session.scalars(select(Patient.split)))

    reported(workspace, source)
    model = ModelChoice(workspace.folder, "starter").named
    with monkeypatch.context() as patch:
        patch.setitem(pairing.MIN_REPORTS, Split.TRAIN, 1000)
        with pytest.raises(CoxaError, match="needs 1000"):
            gather_pairs(workspace, model, each_case_a_patient=False)
    assert splits() == {None}

    readings, read = [], pairing.read_stored
    monkeypatch.setattr(pairing, "read_stored", lambda *given: readings.append(given) or read(*given))
    pairs, _ = gather_pairs(workspace, model, each_case_a_patient=False)
    assert (len(readings), splits()) == (len(pairs), set(Split))


def test_damaged_films_are_left_out_and_a_test_searches_each_beam_once(workspace, model, monkeypatch):
    for split in (Split.TRAIN, Split.TEST):
        damage_a_film(workspace, split)
    shutil.rmtree(workspace.cache)
    generator, widths, write = trained(workspace, model, epochs=1), [], Writer.write
    monkeypatch.setattr(
        Writer, "write", lambda *given, **how: widths.append(how["width"]) or write(*given, **how)
    )
    written = try_generator(workspace, generator)
    assert (generator.card.left_out[DAMAGED], written.left_out[DAMAGED], len(written.cases)) == (1, 1, 8)
    assert widths.count(composing.BEAM) == 1


def test_the_papers_generator_learns_no_test_patients_words_and_gives_a_study_an_arm(
    workspace, source, model
):
    rows = ([f"T{number}", f"text{number}", f"No fracture. Token{number}."] for number in range(30))
    run_import(workspace, table=table(source / "texts.csv", ["case_id", "patient_id", "report"], *rows))
    generator = trained(workspace, model, method=GeneratorMethod.PAALVAST, epochs=40)
    corpus = other_reports(
        workspace, gather_pairs(workspace, model, each_case_a_patient=False)[0], synthetic=False
    )
    assert (len(corpus), generator.card.corpus["text-only reports"]) == (21, 21)
    with workspace.read() as session:
        unseen = session.scalars(select(Case).join(Patient).where(Patient.split != Split.TRAIN))
        assert {case.original.body for case in unseen}.isdisjoint(corpus)

    written = try_generator(workspace, generator)
    raw = {case.truth.fracture: case.attempts["Raw, beam"].text for case in written.cases}
    assert raw["none"] == "there is no fracture"
    assert raw["neck"].startswith("a clear fracture runs through the femoral neck")
    with workspace.read() as session:
        protocol = with_outside_arms(from_preset("language-quality"), ["writer (raw)"])
        pool, _ = gather_pool(session, protocol, default_headers())
    assert len(pool) == sum(case.truth.fracture.is_fracture for case in written.cases) > 0


def test_too_few_reports_get_a_message(workspace, source, tmp_path):
    reported(workspace, source, 36)
    with pytest.raises(CoxaError, match="needs 40 train cases"):
        run("train", "reports", "-w", workspace.folder)
    with workspace.read() as session:
        assert set(session.scalars(select(Patient.split))) == {None}
