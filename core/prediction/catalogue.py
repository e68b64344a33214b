"""A trained classifier, and its folder."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from core.model_folders import README, folder_names, read_weights, reading_model, save_folder
from core.prediction.card import Card
from domain.recipe import Method
from models import ENCODER, FAMILIAR, HEAD, NETWORK

STARTER = "starter"
DEMO = "demo"
CARD = "model.json"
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
                else [card.model_dump_json(include={"clear_below", "blend", "calibration", "details"})]
            ),
        )
        weights = b"".join(self.weights[name] for name in sorted(self.weights))
        return hashlib.sha256(weights + " ".join(map(str, behaviour)).encode()).hexdigest()[:12]

    @property
    def texts(self) -> dict[str, str]:
        return {
            CARD: self.card.model_dump_json(indent=1),
            README: self.card.as_markdown(self.name, self.version),
        }

    def save(self, folder: Path) -> None:
        save_folder(folder, self.texts, self.weights)


def model_names(trained: Path) -> list[str]:
    return folder_names(trained, CARD)


def load_model(trained: Path, name: str) -> Model:
    with reading_model(trained, name, CARD, "model") as folder:
        card = Card.model_validate_json((folder / CARD).read_bytes())
        return Model(
            folder.resolve().name, card, {each: read_weights(folder, each) for each in _weight_files(card)}
        )


def _weight_files(card: Card) -> list[str]:
    network = {Method.FAST: [HEAD], Method.PAALVAST: [NETWORK]}.get(card.method, [HEAD, ENCODER])
    return network if card.format == 1 else [*network, FAMILIAR]
