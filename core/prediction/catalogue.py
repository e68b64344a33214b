"""Where models live. A model is one folder of safetensors and JSON, shipped or trained in a workspace."""

import hashlib
import re
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load

import models
from core.files import write_whole
from core.prediction.card import Card
from domain.errors import CoxaError
from domain.recipe import Method
from models import ENCODER, FAMILIAR, HEAD, NETWORK

SHIPPED = Path(models.__file__).with_name("shipped")
STARTER = "starter"
DEMO = "demo"
CARD, README = "model.json", "README.md"
EVALUATION = "evaluation.html"


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    card: Card
    weights: dict[str, bytes]  # by file, without its extension

    @cached_property
    def version(self) -> str:
        """Changes with anything that changes a prediction."""
        card = self.card
        behaviour = (
            card.backbone.sha256,
            card.backbone.input_side,
            card.threshold,
            card.clears_hips,
            *card.classes,
            *(
                []
                if card.format == 1
                else [card.model_dump_json(include={"clear_below", "calibration", "details"})]
            ),
        )
        weights = b"".join(self.weights[name] for name in sorted(self.weights))
        return hashlib.sha256(weights + " ".join(map(str, behaviour)).encode()).hexdigest()[:12]

    def save(self, folder: Path) -> None:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            whole = Path(scratch, "model")
            for name, weights in self.weights.items():
                write_whole(whole / f"{name}.safetensors", weights)
            write_whole(whole / CARD, f"{self.card.model_dump_json(indent=1)}\n".encode())
            write_whole(whole / README, self.card.as_markdown(self.name, self.version).encode())
            whole.rename(folder)


def model_names(trained: Path) -> list[str]:
    """`trained` is a workspace's folder of models."""
    return [card.parent.name for home in (SHIPPED, trained) for card in sorted(home.glob(f"*/{CARD}"))]


def load_model(trained: Path, name: str) -> Model:
    """By name, or by the path of a model's folder."""
    folder = next(
        (home / name for home in (SHIPPED, trained, Path()) if (home / name / CARD).is_file()), None
    )
    if folder is None:
        raise CoxaError(f"There is no model '{name}'; the models are {', '.join(model_names(trained))}.")
    try:
        card = Card.model_validate_json((folder / CARD).read_bytes())
        weights = {name: (folder / f"{name}.safetensors").read_bytes() for name in _weight_files(card)}
        for each in weights.values():
            load(each)
        return Model(folder.resolve().name, card, weights)
    except (ValidationError, SafetensorError, OSError) as error:
        raise CoxaError(f"The model in {folder} is incomplete, or was made by a newer Coxa.") from error


def _weight_files(card: Card) -> list[str]:
    network = {Method.FAST: [HEAD], Method.PAALVAST: [NETWORK]}.get(card.method, [HEAD, ENCODER])
    return network if card.format == 1 else [*network, FAMILIAR]


def usable_models(trained: Path) -> tuple[dict[str, Model], list[CoxaError]]:
    """By name; and what is wrong with the others."""
    found, faults = {}, []
    for name in model_names(trained):
        try:
            found[name] = load_model(trained, name)
        except CoxaError as error:
            faults.append(error)
    return found, faults


def new_name(trained: Path, wanted: str | None) -> str:
    taken = {name.casefold() for name in model_names(trained)}
    if wanted is None:
        return next(
            name for number in range(1, len(taken) + 2) if (name := f"classifier-{number}") not in taken
        )
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", wanted):
        raise CoxaError("A model's name may hold only letters, digits, - and _.")
    if wanted.casefold() in taken:
        raise CoxaError(f"There is already a model '{wanted}'; choose another name.")
    return wanted
