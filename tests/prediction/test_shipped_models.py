import subprocess
import sys

import pytest
import torch

from core.case_list import list_cases
from core.demo.setup import prepare_demo
from core.demo.synthetic import draw_case, write_films
from core.imaging import read_radiograph
from core.intake import run_import
from core.model_folders import SHIPPED
from core.prediction.assessment import classifier_of
from core.prediction.catalogue import load_model
from core.prediction.stored_cases import predict_cases
from domain.errors import CoxaError
from domain.findings import Language
from models.features import to_input
from models.networks import Encoder, Head
from models.runtime import on_torch
from tests.support import ROOT, bands, coxa, coxa_json, dicom, noise, png


def test_the_weights_are_small_and_the_cards_are_theirs():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 10**7
    for name in ("starter", "demo"):
        model = load_model(SHIPPED, name)
        assert (SHIPPED / name / "README.md").read_text() == model.card.as_markdown(name, model.version)


def test_the_fast_path_agrees_with_plain_pytorch(tmp_path):
    model, cpu = load_model(SHIPPED, "demo"), torch.device("cpu")
    encoder = on_torch(Encoder(model.card.backbone.folder()), cpu)
    head = on_torch(Head.from_weights(model.weights), cpu)
    for film in write_films(draw_case(9, 0), tmp_path):
        picture = read_radiograph(film.path).film.fitted(448)
        plain = torch.tensor([0, *head(encoder(to_input(picture))[0])[0][0]]).softmax(0)
        assert classifier_of(model).score([picture]).probabilities == pytest.approx(plain.numpy(), abs=0.02)


def test_the_demo_model_reads_unseen_synthetic_cases_and_no_real_film(workspace, source):
    for _ in range(2):
        prepare_demo(workspace, cases=10, language=Language.ENGLISH, scanner_link=0)
    cases = list(list_cases(workspace))
    assert [(case["synthetic"], case["films"], case["model"]) for case in cases] == [(True, 2, "demo")] * 10
    assert (
        sum(
            (case["verdict"] == "fracture suspected") == case["label"]["fracture"].is_fracture
            for case in cases
        )
        >= 8
    )

    run_import(workspace, [png(source / "real.png", 1)])
    assert list(predict_cases(workspace, model="demo")) == []
    assert [case.assessment.model.name for case in predict_cases(workspace)] == ["starter"]
    (line,) = coxa_json("predict", source / "real.png", "--model", "demo")
    assert (line["p_fracture"], line["verdict"]) == (None, "refused")


def test_a_late_film_gets_its_case_predicted_again(workspace, source):
    for views in (1, 2):
        run_import(workspace, [dicom(source / f"{views}.dcm", noise(views), StudyInstanceUID="1.1")])
        (case,) = predict_cases(workspace)
        assert case.assessment.conclusion.p_fracture == max(
            view.p_fracture for view in case.assessment.views.values()
        )
        assert (len(case.assessment.views), list(predict_cases(workspace))) == (views, [])


def test_a_lost_pixel_file_stops_only_its_case_and_importing_again_mends_it(workspace, source):
    films = [png(source / f"{number}.png", number) for number in (1, 2)]
    run_import(workspace, films)
    next(workspace.folder.rglob("*.gz")).unlink()
    with pytest.raises(CoxaError, match="All but 1 case"):
        list(predict_cases(workspace))
    run_import(workspace, films)
    assert len(list(predict_cases(workspace))) == 1


def test_loose_files_are_grouped_by_study_and_bad_ones_are_refused(source, tmp_path):
    first, second = (dicom(source / f"{n}.dcm", noise(n), StudyInstanceUID="1.1") for n in (1, 2))
    other, blank = png(source / "3.png", 3), dicom(source / "4.dcm", bands((7, 7, 7, 7)))
    lines = coxa_json(
        "predict", first, other, second, blank, source / "gone", "--language", "nl", "-w", tmp_path / "none"
    )
    assert [(line["files"], line["p_fracture"] is None) for line in lines] == [
        ([str(first), str(second)], False),
        ([str(other)], False),
        ([str(blank)], True),
        ([str(source / "gone")], True),
    ]
    assert {(line["language"], line["report"][:12]) for line in lines} == {("nl", "Bevindingen:")}
    assert not (tmp_path / "none").exists()
    assert "No film could be read." in coxa("predict", source / "gone", succeeds=False).stderr


def test_the_starter_tells_real_films_apart_but_never_clears_one(shared):
    # Films from the validation blocks, so that running the tests never scores the test blocks.
    def verdicts(folder):
        films = sorted((shared / "fracatlas" / "images" / folder).iterdir())
        lines = coxa_json(
            "predict", *[film for film in films if int(film.stem[3:]) // 20 % 10 == 1][::4][:10]
        )
        return [line["verdict"] for line in lines]

    fractured, intact = verdicts("Fractured"), verdicts("Non_fractured")
    assert {*fractured, *intact} == {"fracture suspected", "not cleared"}
    assert fractured.count("fracture suspected") >= 6
    assert intact.count("not cleared") >= 6


def test_telemetry_is_off_before_the_libraries_load():
    check = (
        "import models.runtime, huggingface_hub.constants as hub, openvino.tools.ovc.telemetry_utils as ov;"
        "print(hub.HF_HUB_DISABLE_TELEMETRY, ov.tm.__name__)"
    )
    output = subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True, text=True).stdout
    assert output.split() == ["True", "openvino.tools.ovc.telemetry_stub"]
