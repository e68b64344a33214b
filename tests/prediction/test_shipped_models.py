import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import sklearn.datasets
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from benchmarks.plain_predict import Plain
from core.case_list import list_cases
from core.demo.setup import prepare_demo
from core.demo.synthetic import draw_case, write_films
from core.imaging.packing import pack, unpack
from core.imaging.reading import read_radiograph
from core.intake import run_import
from core.model_folders import SHIPPED
from core.prediction import choice
from core.prediction.assessment import UNFAMILIAR, classifier_of
from core.prediction.catalogue import load_model
from core.prediction.stored_cases import predict_cases
from db import Text
from domain.errors import CoxaError
from domain.findings import Language
from tests.in_process import run, run_json
from tests.support import ROOT, bands, coxa, coxa_json, dicom, noise, png


def test_the_weights_are_small_and_the_cards_are_theirs():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 10**7
    for name in ("starter", "demo"):
        model = load_model(SHIPPED, name)
        assert (SHIPPED / name / "README.md").read_text() == model.card.as_markdown(name, model.version)


@pytest.mark.parametrize("name", ["starter", "demo"])
def test_the_fast_path_agrees_with_plain_pytorch(tmp_path, name):
    model = load_model(SHIPPED, name)
    card, plain = model.card, Plain(model)
    for film in write_films(draw_case(9, 0), tmp_path):
        picture = read_radiograph(film.path).film.fitted(card.backbone.input_side)
        fast = card.calibration.probabilities(classifier_of(model).look(picture).logits)
        assert fast == pytest.approx(plain(picture), abs=0.02)


def test_a_model_of_the_first_format_predicts_as_it_did(workspace, source, accepting_noise):
    (line,) = run_json("predict", png(source / "film.png", 1), "-w", workspace.folder)
    assert (line["model_version"], line["p_fracture"]) == ("ec505cb11c0a", pytest.approx(0.077, abs=0.01))


def test_the_starter_refuses_what_is_no_limb_and_the_demo_model_any_real_film(shared, source):
    names = ["RG2_JPLL", "RG2_JPLY", "RG1_J2KI", "mlut_18", "vlut_04"]
    photograph = Path(sklearn.datasets.__file__).with_name("images") / "china.jpg"
    files = [shared / "dicom" / f"{name}.dcm" for name in names]
    refusals = run_json("predict", *files[1:], photograph)
    assert [line["refusal"] for line in refusals] == [None, *[UNFAMILIAR] * 4]
    # By its pixels, although the header calls it synthetic.
    film = read_radiograph(files[0]).film
    disguised = dicom(source / "film", film.render(), ImageType=["DERIVED", "SECONDARY", "SYNTHETIC"])
    assert [(line["model"], line["refusal"]) for line in run_json("predict", disguised)] == [
        ("demo", UNFAMILIAR)
    ]


def test_noise_is_refused_and_a_view_that_was_not_assessed_keeps_a_hip_from_being_cleared(source):
    case = next(each for index in count() if not (each := draw_case(9, index)).findings.fracture.is_fracture)
    ap, lateral = (film.path for film in write_films(case, source))
    assert [line["verdict"] for line in run_json("predict", ap, lateral, png(source / "noise.png", 1))] == [
        "no fracture detected",
        "refused",
    ]
    lateral.write_bytes(lateral.read_bytes()[:100_000])
    assert [line["verdict"] for line in run_json("predict", ap, lateral)] == ["uncertain", "refused"]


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
    with workspace.read() as session:
        assert session.scalars(select(Text.writer)).all().count("demo-writer") >= 8

    run_import(workspace, [png(source / "real.png", 1)])
    assert list(predict_cases(workspace, model="demo")) == []
    assert [case.assessment.model.name for case in predict_cases(workspace)] == ["starter"]
    (line,) = run_json("predict", source / "real.png", "--model", "demo")
    assert (line["p_fracture"], line["verdict"]) == (None, "refused")


def test_real_films_need_neither_the_demos_model_nor_its_generator(workspace, source, monkeypatch):
    loaded = []
    monkeypatch.setattr(choice, "load_model", lambda at, name: loaded.append(name) or load_model(at, name))
    monkeypatch.setattr(choice, "load_generator", lambda _, name: loaded.append(name))
    assert (list(predict_cases(workspace)), loaded) == ([], [])
    run_import(workspace, [png(source / "film.png", 1)])
    for files in ([], [source / "film.png"]):
        run("predict", *files, "-w", workspace.folder)
    assert loaded == ["starter"] * 2


def test_a_late_film_gets_its_case_predicted_again(workspace, source, accepting_noise):
    for views in (1, 2):
        run_import(workspace, [dicom(source / f"{views}.dcm", noise(views), StudyInstanceUID="1.1")])
        (case,) = predict_cases(workspace)
        assert case.assessment.conclusion.p_fracture == max(
            view.p_fracture for view in case.assessment.views.values()
        )
        assert (len(case.assessment.views), list(predict_cases(workspace))) == (views, [])


@given(st.binary(min_size=4, max_size=4))
def test_a_pixel_file_that_was_cut_short_is_damaged_whatever_it_ends_in(ending):
    """A whole one ends in its size."""
    with pytest.raises(RuntimeError):
        unpack(pack(noise(0))[:100] + ending, 96, 80)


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
    options = (
        "--model",
        ROOT / "tests" / "stored" / "model-format-1",
        "--language",
        "nl",
        "-w",
        tmp_path / "none",
    )
    lines = coxa_json("predict", first, other, second, blank, source / "gone", *options)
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
        lines = run_json("predict", *[film for film in films if int(film.stem[3:]) // 20 % 10 == 1][::4][:10])
        return [line["verdict"] for line in lines]

    fractured, intact = verdicts("Fractured"), verdicts("Non_fractured")
    assert {*fractured, *intact} <= {"fracture suspected", "uncertain", "not cleared"}
    assert fractured.count("fracture suspected") >= 6
    assert intact.count("fracture suspected") <= 4


def test_telemetry_is_off_before_the_libraries_load():
    check = (
        "import models.runtime, huggingface_hub.constants as hub, openvino.tools.ovc.telemetry_utils as ov;"
        "print(hub.HF_HUB_DISABLE_TELEMETRY, ov.tm.__name__)"
    )
    output = subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True, text=True).stdout
    assert output.split() == ["True", "openvino.tools.ovc.telemetry_stub"]
