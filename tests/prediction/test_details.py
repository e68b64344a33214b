"""Side, displacement, grade and arthrosis."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from core.intake import run_import
from core.labels import new_label
from core.prediction.details import Leaning, labelled_details, learnable, stated
from core.prediction.training import train_classifier
from domain.findings import Detail, Findings, FractureType, Side
from domain.records import LabelSource
from tests.in_process import run_json
from tests.prediction.support import tiny_recipe
from tests.support import table

LEFT, RIGHT, UNKNOWN = Side.LEFT, Side.RIGHT, Side.UNKNOWN
NECK = FractureType.NECK


@pytest.mark.parametrize(
    ("leaning", "headers", "side"),
    [
        (("left", True), [UNKNOWN], LEFT),
        (("left", False), [UNKNOWN], UNKNOWN),
        (("left", False), [UNKNOWN, LEFT], LEFT),
        (("left", True), [UNKNOWN, RIGHT], UNKNOWN),
        (("left", False), [RIGHT], UNKNOWN),
        (("left", True), [RIGHT, LEFT], UNKNOWN),
        (("left", True), [UNKNOWN, RIGHT, LEFT], LEFT),
        (("left", False), [UNKNOWN, RIGHT, LEFT], UNKNOWN),
        (None, [RIGHT, LEFT], RIGHT),
        (None, [UNKNOWN, LEFT], UNKNOWN),  # the pelvic view may show it in the other hip
    ],
)
def test_image_and_header_give_a_side_unless_they_conflict(leaning, headers, side):
    leanings = {Detail.SIDE: Leaning(*leaning)} if leaning else {}
    assert stated(NECK, leanings, headers).findings.side is side
    assert stated(FractureType.NONE, leanings, headers).findings.side is UNKNOWN


@pytest.mark.parametrize(
    ("grade", "displaced", "expected"),
    [
        ("Garden IV", "yes", ("Garden IV", True)),
        ("Garden II", "yes", (None, None)),
        ("AO 31-A2", "no", (None, False)),
    ],
)
def test_a_grade_never_contradicts_the_type_or_the_displacement(grade, displaced, expected):
    leanings = {Detail.GRADE: Leaning(grade, True), Detail.DISPLACED: Leaning(displaced, True)}
    statement = stated(NECK, leanings, [UNKNOWN])
    assert (statement.grade, statement.findings.displaced) == expected


@pytest.mark.parametrize(
    ("report", "lateralities", "expected"),
    [
        (Findings(NECK, LEFT, True), ["B", "L"], {"side": "left", "displaced": "yes"}),
        (Findings(FractureType.TROCHANTERIC, LEFT, True), ["B"], {}),
        (Findings(NECK), ["R", "R"], {"side": "right"}),
        (Findings(NECK), ["B", "R"], {}),
        (Findings(NECK, LEFT), ["R"], {}),
        (Findings(NECK, Side.BOTH), ["B"], {}),
    ],
)
def test_the_report_and_the_headers_fill_in_a_tables_label(report, lateralities, expected):
    label = new_label(Findings(NECK), LabelSource.IMPORTED)
    case = SimpleNamespace(
        labels=[label, new_label(report, LabelSource.REPORT)],
        films=[SimpleNamespace(header={"laterality": each}) for each in lateralities],
    )
    assert labelled_details(case, label) == expected


def test_only_values_that_ten_patients_have_are_learnt():
    sides = [(patient, {Detail.SIDE: side}) for patient in range(10) for side in ("right", "left")]
    one_patient = [(0, {Detail.DISPLACED: value}) for value in ("yes", "no") * 20]
    assert learnable(sides + one_patient) == {Detail.SIDE: ("left", "right")}


def test_the_side_is_mirrored_with_the_film(workspace, source, tmp_path):
    def film(number, side):
        """A mark that is bright on the side of the fracture and dark on the other."""
        random = np.random.default_rng(number)
        pixels, (row, column) = random.normal(120, 10, (96, 80)), random.integers(10, 45, 2)
        if side:
            pixels[row : row + 24, column : column + 24] = np.repeat(
                [255, 0] if side == "left" else [0, 255], 12
            )
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(source / f"{number}.png")
        return source / f"{number}.png"

    sides = ["left", "right", ""] * 40
    rows = [[f"{number}.png", number, "neck" if side else "none", side] for number, side in enumerate(sides)]
    films = [film(*each) for each in enumerate(sides)]
    run_import(workspace, films, table(source / "t.csv", ["file", "patient_id", "fracture", "side"], *rows))
    train_classifier(workspace, workspace.models / "ours", tiny_recipe(tmp_path, epochs=40))
    unseen = [film(*each) for each in enumerate(sides[:15], 500)]
    lines = run_json("predict", *unseen, "--model", "ours", "-w", workspace.folder)
    named = [(line, side) for line, side in zip(lines, sides, strict=False) if line["side"] != "unknown"]
    assert len(named) >= 7
    assert all(line["side"] == side and f"on the {side}" in line["report"] for line, side in named)
