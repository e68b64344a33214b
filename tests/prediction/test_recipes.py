"""Each recipe, and the loop that they share."""

import copy
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import timm
import torch
from sqlalchemy import select

from core.case_list import list_cases
from core.intake import run_import
from core.prediction.catalogue import load_model
from core.prediction.evaluations import kept_scores
from core.prediction.stored_cases import predict_cases
from core.prediction.training import train_classifier
from core.reports.headers import default_headers
from core.studies.design.pool import gather_pool
from core.studies.protocol import from_preset
from db import Prediction
from domain.errors import CoxaError
from domain.recipe import Method, Recipe
from models.networks import Encoder
from models.training.paper import PaperLearner
from models.tuning import add_difference, difference
from tests.in_process import run_json
from tests.prediction.support import SIDE, labelled, marked_film, tiny_backbone, tiny_recipe
from tests.support import ROOT, table


@pytest.fixture
def cases(workspace, source):
    labelled(workspace, source, ["none", "neck"] * 20)


def train(workspace, recipe, name="ours", **watchers):
    return train_classifier(workspace, workspace.models / name, recipe, **watchers)


def test_the_papers_recipe_takes_the_mean_of_views_and_stops_early(
    workspace, source, cases, tmp_path, monkeypatch
):
    monkeypatch.setattr(PaperLearner, "pace", lambda *_: 0)  # so that no epoch is better
    monkeypatch.setattr(
        PaperLearner, "validate", lambda _, batch: (batch["labels"][:, None] * 1.0, torch.ones(()))
    )
    model = train(workspace, tiny_recipe(tmp_path, method=Method.PAALVAST))
    assert model.card.epochs == 1 + 7
    views = [marked_film(source / f"view{number}.png", 900 + number, "neck") for number in range(2)]
    run_import(
        workspace,
        views,
        table(source / "t.csv", ["file", "case_id"], *([view.name, "two"] for view in views)),
    )
    (assessment,) = (
        each.assessment for each in predict_cases(workspace, model="ours") if len(each.assessment.views) == 2
    )

    def uncalibrated(p_fracture):
        logit = (
            np.log(p_fracture / (1 - p_fracture)) - model.card.calibration.shift
        ) / model.card.calibration.scale
        return 1 / (1 + np.exp(-logit))

    by_view = [uncalibrated(view.p_fracture) for view in assessment.views.values()]
    assert uncalibrated(assessment.conclusion.p_fracture) == pytest.approx(np.mean(by_view), abs=1e-3)
    assert [view.evidence.size for view in assessment.views.values()] == [0, 0]


def test_a_transformer_serves_the_papers_recipe_and_is_refused_by_ours(workspace, cases, tmp_path):
    timm.models.save_for_hf(timm.create_model("test_vit"), tmp_path / "vit", safe_serialization=True)
    settings = {"backbone": str(tmp_path / "vit"), "input_side": SIDE, "epochs": 2}
    history = train(workspace, Recipe(Method.PAALVAST, **settings)).card.history
    assert [0 < epoch.validation_loss < 2 for epoch in history] == [True, True]
    with pytest.raises(CoxaError, match="films of any size"):
        train(workspace, Recipe(**settings), "other")


@pytest.mark.parametrize("method", [Method.PARTIAL, Method.FULL])
def test_tuning_changes_the_encoder_and_the_model_moves_as_one_folder(
    workspace, source, cases, tmp_path, method
):
    model = train(workspace, tiny_recipe(tmp_path, method=method, epochs=3))
    original, tuned = (Encoder(model.card.backbone.folder()) for _ in range(2))
    add_difference(tuned, model.weights["encoder"])
    changed = [not torch.equal(*pair) for pair in zip(original.parameters(), tuned.parameters(), strict=True)]
    assert (changed[0], changed[-1]) == (method is Method.FULL, True)

    moved = shutil.copytree(workspace.models / "ours", tmp_path / "elsewhere" / "models" / "theirs")
    assert {path.suffix for path in moved.iterdir()} == {".safetensors", ".json", ".md", ".html"}
    films = [marked_film(source / f"new-{kind}.png", 999, kind) for kind in ("none", "neck")]
    clear, broken = run_json("predict", *films, "--model", "theirs", "-w", tmp_path / "elsewhere")
    assert (clear["model_version"], clear["p_fracture"] < broken["p_fracture"]) == (model.version, True)
    (moved / "familiar.safetensors").unlink()
    with pytest.raises(CoxaError, match="incomplete"):
        load_model(moved.parent, "theirs")


def test_four_bits_keep_most_of_what_tuning_changed():
    torch.manual_seed(0)
    original = torch.nn.Sequential(
        torch.nn.Conv2d(3, 8, 3), torch.nn.Conv2d(8, 64, 3), torch.nn.Linear(384, 64)
    )
    tuned, restored = copy.deepcopy(original).requires_grad_(False), copy.deepcopy(original)
    for weights in tuned.parameters():
        weights += 0.01 * torch.randn_like(weights)
    add_difference(restored, stored := difference(tuned, original))
    for wanted, got in zip(tuned.parameters(), restored.parameters(), strict=True):
        assert (wanted - got).square().mean().sqrt() < 0.0015
    assert len(stored) < 0.7 * sum(weights.numel() for weights in original.parameters())


@pytest.mark.parametrize("method", [Method.FULL, Method.PAALVAST])
def test_a_resumed_run_repeats_no_epoch_and_ends_with_the_same_weights(workspace, cases, tmp_path, method):
    recipe, steps = tiny_recipe(tmp_path, method=method, epochs=3), []
    whole = train(workspace, recipe, "whole")
    seen = []

    def stop_before_the_last(epoch):
        seen.append(epoch)
        if len(seen) == len(whole.card.history) - 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(workspace, recipe, on_epoch=stop_before_the_last)
    resumed = train(workspace, recipe, progress=lambda *step: steps.append(step))
    assert (resumed.version, resumed.card.history) == (whole.version, whole.card.history)
    _, first, total = next(step for step in steps if step[0].startswith(("Training", "Tuning")))
    assert first == total * 2 / 3
    assert not list(workspace.cache.rglob("*.safetensors"))


def test_cross_validation_gives_a_study_every_case(workspace, cases, tmp_path):
    def usable():
        with workspace.read() as session:
            protocol = from_preset("reader-study")
            return len(gather_pool(session, protocol, default_headers())[0])

    train(workspace, tiny_recipe(tmp_path, epochs=1), "plain")
    list(predict_cases(workspace, model="plain"))
    assert usable() <= 4
    model = train(workspace, tiny_recipe(tmp_path, epochs=5, cross_validate=True))
    assert {case["model"] for case in list_cases(workspace)} == {"plain"}
    list(predict_cases(workspace, model="plain", language="nl"))
    with workspace.read() as session:
        predictions = session.scalars(select(Prediction).filter_by(model="ours")).all()
    assert sorted(each.fold for each in predictions) == sorted([1, 2, 3, 4, 5] * 8)
    assert usable() > 30
    assert len(kept_scores(workspace, model)["Cross-validation"].cases) == 40


def test_two_processes_train_and_predict_together(workspace, cases, tmp_path):
    training = (
        "train",
        "classifier",
        "--backbone",
        tiny_backbone(tmp_path / "backbone"),
        "--input-side",
        SIDE,
    )
    commands = (
        (*training, "--recipe", "fast", "--epochs", 40),
        (*training, "--recipe", "full", "--epochs", 2, "--name", "tuned"),
        ("predict", "--model", "tuned"),
    )
    listed = json.dumps([[*map(str, each), "--json", "-w", str(workspace.folder)] for each in commands])
    launcher = ["torch.distributed.run", "--nproc-per-node=2", "--standalone", "--local-addr=127.0.0.1"]
    command = [sys.executable, "-m", *launcher, "--module", "tests.prediction.in_one_launch", listed]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    frozen, _, *together = map(json.loads, result.stdout.splitlines())
    assert frozen["figures"]["AUC"]["value"] == 1
    alone = list(predict_cases(workspace, model="tuned", language="nl"))
    assert [line["id"] for line in together] == [case.code for case in alone]
    assert [line["p_fracture"] for line in together] == pytest.approx(
        [case.assessment.conclusion.p_fracture for case in alone], abs=1e-4
    )
