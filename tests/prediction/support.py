"""Films with a planted mark, and a tiny untrained backbone, so that training takes seconds."""

import numpy as np
import timm
import torch
from PIL import Image

from core.intake import run_import
from core.prediction.cohort import gather_cohort
from domain.recipe import Recipe
from tests.support import table

SIDE = 96


def tiny_backbone(folder):
    torch.manual_seed(0)
    timm.models.save_for_hf(timm.create_model("test_resnet"), folder, safe_serialization=True)
    return folder


def tiny_recipe(tmp_path, **settings):
    return Recipe(backbone=str(tiny_backbone(tmp_path / "backbone")), input_side=SIDE, **settings)


def marked_film(path, seed, kind):
    random = np.random.default_rng(seed)
    pixels = random.normal(120, 10, (96, 80)).clip(0, 255).astype(np.uint8)
    row, column = random.integers(10, 60, 2)
    if kind == "neck":
        pixels[row : row + 12, column : column + 12] = 255
    elif kind == "trochanteric":
        pixels[row : row + 12, column : column + 12] = 0
    Image.fromarray(pixels).save(path)
    return path


def labelled(workspace, source, labels, *, start=0, patients=True):
    numbered = list(enumerate(labels, start))
    rows = [[f"{number}.png", number if patients else "", label] for number, label in numbered]
    films = [marked_film(source / f"{number}.png", number, label) for number, label in numbered]
    run_import(workspace, films, table(source / "t.csv", ["file", "patient_id", "fracture"], *rows))


def damage_a_film(workspace, split):
    """Cuts its file short. Returns the file, and what it held."""
    film = gather_cohort(workspace, Recipe()).part(split)[0].case.films[0]
    whole = (path := workspace.pixels_file(film.digest)).read_bytes()
    path.write_bytes(whole[:100])
    return path, whole


REPORTS = {
    "none": "Findings: No fracture is visible. Conclusion: No fracture.",
    "neck": "Findings: A clear fracture runs through the femoral neck. Osteopenia. Fracture as on 12 March. "
    "Fracture shown to Okafor. Conclusion: Subcapital fracture.",
    "trochanteric": "Findings: A clear fracture runs through the trochanteric region. "
    "Conclusion: Pertrochanteric fracture.",
}


def reported(workspace, source, count=90):
    kinds = list(enumerate(list(REPORTS) * (count // 3)))
    films = [marked_film(source / f"{number}.png", number, kind) for number, kind in kinds]
    rows = ([f"{number}.png", number, REPORTS[kind]] for number, kind in kinds)
    run_import(workspace, films, table(source / "t.csv", ["file", "patient_id", "report"], *rows))
