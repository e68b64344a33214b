"""Testing a model on cases that it has never seen."""

from dataclasses import replace

import pytest

from core.audit.cases import sample_from_workspace
from core.evaluation.scores import OWN_TEST_SET
from core.imaging.reading import read_radiograph
from core.intake import run_import
from core.prediction.assessment import assess_each
from core.prediction.evaluations import kept_scores, outside_workspace
from core.prediction.pictures import DAMAGED, Examination, model_picture
from core.prediction.scoring import score_model
from core.prediction.training import train_classifier
from core.reports.reader import read_report
from core.reports.writer import write_report
from core.workspace import Workspace
from domain.audit import AuditSettings
from domain.errors import CoxaError
from domain.findings import Language, Side
from domain.records import Split
from domain.verdicts import Verdict
from tests.in_process import run
from tests.prediction.support import SIDE, damage_a_film, labelled, marked_film, tiny_recipe
from tests.support import dicom, noise, table


@pytest.fixture
def model(workspace, source, tmp_path):
    labelled(workspace, source, ["none", "neck"] * 20)
    recipe = tiny_recipe(tmp_path, epochs=30)
    return train_classifier(workspace, workspace.models / "ours", recipe)


def test_only_unseen_patients_and_films_are_tested_and_refused_ones_count(workspace, source, model):
    assert len(kept_scores(workspace, model)[OWN_TEST_SET].cases) == 4
    assert (workspace.models / "ours" / "evaluation.html").exists()
    later = [
        (marked_film(source / "fresh.png", 500, "neck"), "new", "neck"),
        (dicom(source / "blank.dcm", noise(0, levels=1)), "blank", "neck"),
        (marked_film(source / "nameless.png", 501, "none"), "", "none"),
        *((marked_film(source / f"copy{n}.png", n, "none"), f"copy{n}", "none") for n in range(0, 40, 2)),
    ]
    rows = ([film.name, *rest] for film, *rest in later)
    run_import(
        workspace,
        [film for film, *_ in later],
        table(source / "t.csv", ["file", "patient_id", "fracture"], *rows),
    )
    scores = score_model(workspace, model)
    assert scores.left_out == {
        "a training or validation patient": 36,
        "shares a film with the training cases": 18,
        "no patient id, so possibly a training patient": 1,
    }
    assert [case.verdict for case in scores.cases].count(Verdict.REFUSED) == 1


def test_a_damaged_film_costs_only_its_own_case_until_it_is_mended(workspace, source, tmp_path):
    labelled(workspace, source, ["none", "neck"] * 20)
    damaged = [damage_a_film(workspace, split) for split in (Split.TRAIN, Split.TEST)]
    model = train_classifier(workspace, workspace.models / "ours", tiny_recipe(tmp_path, epochs=1))
    scores = kept_scores(workspace, model)[OWN_TEST_SET]
    assert (model.card.left_out[DAMAGED], scores.left_out[DAMAGED], len(scores.cases)) == (1, 1, 3)
    assert sample_from_workspace(workspace, model, AuditSettings()).left_out[DAMAGED] == 2
    for path, whole in damaged:
        path.write_bytes(whole)
    assert not sample_from_workspace(workspace, model, AuditSettings()).left_out[DAMAGED]


def test_an_outside_test_set_and_a_comparison(workspace, source, model, tmp_path):
    with pytest.raises(CoxaError, match="not a workspace"):
        outside_workspace(workspace, source)
    labelled(Workspace(tmp_path / "elsewhere"), source, ["none", "neck"] * 6, start=100)
    at = ("--test-set", tmp_path / "elsewhere", "-w", workspace.folder)
    assert "elsewhere" in run("evaluate", "ours", "--html", tmp_path / "report.html", *at)
    assert {name: len(scores.cases) for name, scores in kept_scores(workspace, model).items()} == {
        OWN_TEST_SET: 4,
        f"Outside: {tmp_path.name}/elsewhere": 12,
    }
    assert "starter" in run("evaluate", "ours", "--against", "starter", *at)


def test_between_its_thresholds_a_model_is_uncertain_and_its_report_clears_nobody(source, model):
    picture = model_picture(read_radiograph(marked_film(source / "new.png", 999, "none")).film, SIDE)

    def conclusion(clear_below, threshold):
        card = model.card.model_copy(
            update={"clear_below": clear_below, "threshold": threshold, "neck_patients": 50}
        )
        examination = Examination(replace(model, card=card), [picture], [Side.UNKNOWN], synthetic=False)
        ((_, assessment),) = assess_each([(None, examination)], [examination.model])
        return assessment.conclusion

    p_fracture = conclusion(1, 1).p_fracture
    verdicts = [conclusion(*cuts).verdict for cuts in ((1, 1), (p_fracture / 2, 1), (0, p_fracture / 2))]
    assert verdicts == [Verdict.NO_FRACTURE, Verdict.UNCERTAIN, Verdict.FRACTURE]
    for language in Language:
        assert read_report(write_report(conclusion(0, 1), language)).uncertain
