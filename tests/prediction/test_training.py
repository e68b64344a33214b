"""Training, and the cohort that it uses."""

import csv

import pytest
import torch
from sqlalchemy import select, update

from core.intake import run_import
from core.prediction.catalogue import load_model
from core.prediction.cohort import gather_cohort, preview_cohort
from core.prediction.split import deal
from db import Patient
from domain.errors import CoxaError
from domain.findings import Detail
from domain.recipe import Recipe
from domain.records import Split
from models.networks import Head
from tests.in_process import run, run_json
from tests.prediction.support import labelled, marked_film, tiny_backbone
from tests.support import png, table


def test_a_trained_model_finds_the_mark_in_unseen_films(workspace, source, tmp_path):
    tiny_backbone(tmp_path / "backbone")
    labelled(workspace, source, ["none", "neck", "trochanteric"] * 20)
    where = ("-w", workspace.folder)
    (trained,) = run_json(
        "train", "classifier", "--backbone", tmp_path / "backbone", "--epochs", 30, "--input-side", 96, *where
    )
    assert trained["classes"] == ["none", "neck", "trochanteric"]
    assert (trained["figures"]["AUC"]["value"], trained["figures"]["AUC"]["n"]) == (1, 6)
    with (workspace.logs / f"cohort-{trained['version']}.csv").open(encoding="utf-8-sig") as record:
        assert [row["split"] for row in csv.DictReader(record)].count("train") == 42

    run("model", "use", "classifier-1", *where)
    unseen = [marked_film(source / f"new-{kind}.png", 999, kind) for kind in ("none", "neck", "trochanteric")]
    clear, neck, trochanteric = run_json("predict", *unseen, *where)
    assert "Suspected femoral neck fracture." in neck["report"]
    assert "Suspected trochanteric fracture." in trochanteric["report"]
    assert clear["verdict"].startswith("not cleared")  # fourteen neck patients are too few
    assert {line["model_version"] for line in run_json("predict", *where)} == {trained["version"]}

    (tmp_path / "backbone" / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(CoxaError, match="not the ones"):
        load_model(workspace.models, "classifier-1").card.backbone.folder()


def test_later_imports_move_nobody_in_the_split(workspace, source):
    labelled(workspace, source, ["none", "yes"] * 10)
    before = {member.patient: member.split for member in gather_cohort(workspace, Recipe()).members}
    assert [list(before.values()).count(split) for split in Split] == [14, 4, 2]
    labelled(workspace, source, ["none", "yes", "unknown"] * 10, start=20)
    after = {member.patient: member.split for member in gather_cohort(workspace, Recipe()).members}
    assert before.items() <= after.items()
    assert [list(after.values()).count(split) for split in Split] == [28, 8, 4]


def test_others_may_write_while_the_split_is_dealt_and_a_part_that_they_gave_stays(
    workspace, source, monkeypatch
):
    labelled(workspace, source, ["none", "yes"] * 10)
    overtaken = []

    def deal_and_be_overtaken(patients, labels):
        deal(patients, labels)
        if not overtaken:
            overtaken.append(next(each.code for each in patients.values() if each.split is Split.TEST))
            with workspace.write() as session:
                session.execute(update(Patient).filter_by(code=overtaken[0]).values(split=Split.TRAIN))

    monkeypatch.setattr("core.prediction.cohort.deal", deal_and_be_overtaken)
    parts = {member.patient: member.split for member in gather_cohort(workspace, Recipe()).members}
    with workspace.read() as session:
        assert dict(session.execute(select(Patient.code, Patient.split)).all()) == parts
    assert parts[overtaken[0]] is Split.TRAIN


def test_one_film_never_stands_on_both_sides_of_the_split(workspace, source):
    labelled(workspace, source, ["none", "yes"] * 10)
    copies = [png(source / f"copy{number}.png", 1) for number in range(10)]
    rows = [[copy.name, copy.stem, "none"] for copy in copies]
    run_import(workspace, copies, table(source / "t.csv", ["file", "patient_id", "fracture"], *rows))
    members = gather_cohort(workspace, Recipe()).members
    assert len({(m.case.films[0].digest, m.split) for m in members}) == len(
        {m.case.films[0].digest for m in members}
    )


def test_without_patient_ids_it_asks_first(workspace, source):
    labelled(workspace, source, ["none", "yes"] * 10, patients=False)
    with pytest.raises(CoxaError, match="20 labelled cases without a patient id"):
        gather_cohort(workspace, Recipe())
    assert (
        len({member.patient for member in gather_cohort(workspace, Recipe(each_case_a_patient=True)).members})
        == 20
    )


def test_real_patient_ids_may_follow_and_what_was_trained_on_stays_so(workspace, source):
    labelled(workspace, source, ["none", "yes"] * 12, patients=False)
    members = gather_cohort(workspace, Recipe(each_case_a_patient=True)).members
    pair = [
        next(n for n, member in enumerate(members) if member.split is split)
        for split in (Split.TEST, Split.TRAIN)
    ]
    rows = table(source / "t.csv", ["file", "patient_id"], *([f"{number}.png", "P"] for number in pair))
    assert run_import(workspace, table=rows).problems == []
    members = gather_cohort(workspace, Recipe()).members
    assert len({members[number].patient for number in pair}) == 1
    assert {members[number].split for number in pair} == {Split.TRAIN}


def test_follow_ups_and_doubtful_or_silent_reports_are_left_out_and_counted(workspace, source):
    labelled(workspace, source, ["none", "yes"] * 10)
    visits = [
        ("2020-01-10", "Pain in the hip."),
        ("2020-01-12", "Fixed femoral neck fracture."),
        ("2020-06-01", "No new fracture."),
        ("2020-11-01", "No new fracture."),
        ("2022-03-01", "Trochanteric fracture on the left."),
        ("2022-03-01", "Gamma nail in good position. No new fracture."),
        ("2023-03-01", "Hemiarthroplasty in situ. No fracture."),
        ("2024-01-01", "Possible femoral neck fracture."),
    ]
    films = [png(source / f"visit{number}.png", number) for number in range(len(visits))]
    rows = ([film.name, "P", *visit] for film, visit in zip(films, visits, strict=True))
    run_import(workspace, films, table(source / "t.csv", ["file", "patient_id", "date", "report"], *rows))
    cohort = preview_cohort(workspace, Recipe())
    assert cohort.left_out == {
        "no known label": 1,
        "the report is in doubt": 1,
        "not the first examination of its episode": 3,
        "the report shows that it follows surgery": 2,
    }
    assert (len(cohort.members), cohort.members[-1].label.fracture) == (21, "trochanteric")
    assert len(preview_cohort(workspace, Recipe(all_examinations=True)).members) == 26
    with workspace.read() as session:
        assert set(session.scalars(select(Patient.split))) == {None}


def test_too_few_cases_get_a_message(workspace, source):
    labelled(workspace, source, ["none"] * 12 + ["neck"] * 3)
    with pytest.raises(CoxaError, match="there are 3 and 12"):
        gather_cohort(workspace, Recipe())


def test_padding_a_batch_changes_no_score():
    head, features = (
        Head(channels=8, kinds=2, details={Detail.SIDE: 2, Detail.ARTHROSIS: 2}).eval(),
        torch.randn(1, 8, 5, 4),
    )
    padded, inside = torch.randn(1, 8, 7, 7), torch.zeros(1, 1, 7, 7, dtype=torch.bool)
    padded[..., :5, :4], inside[..., :5, :4] = features, True
    (film, _, *details), (alone, _, *alone_details) = head(padded, inside), head(features)
    torch.testing.assert_close([film, *details], [alone, *alone_details])
