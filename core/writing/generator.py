"""A trained report generator: one folder of safetensors and JSON, beside the classifiers."""

import hashlib
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from core.model_folders import README, find_folder, folder_names, read_weights, reading_model, save_folder
from domain.findings import Language
from domain.recipe import Epoch, GeneratorMethod
from domain.records import RAW
from domain.wording import counted, tallied
from models.writing.prompts import Outline

CARD, WEIGHTS = "generator.json", "writer"
DEMO_WRITER = "demo-writer"
NETWORKS = {
    GeneratorMethod.OURS: "A small transformer that writes from the findings and views",
    GeneratorMethod.PAALVAST: "Paalvast's Bi-LSTM, which writes from the views",
}


class GeneratorCard(BaseModel, frozen=True):
    format: Literal[1] = 1
    outline: Outline
    classifier: str
    classifier_version: str  # another classifier's encodings would mean nothing to it
    languages: tuple[Language, ...]
    synthetic: bool
    reports: int
    corpus: dict[str, int] = {}  # the reports behind its word vectors
    left_out: dict[str, int]
    history: list[Epoch]
    seed: int
    trained_on: date

    def description(self) -> str:
        languages = " and ".join(language.name.title() for language in self.languages)
        reports = counted(self.reports, f"{'synthetic ' * self.synthetic}report")
        text = (
            f"{NETWORKS[self.outline.method]} of the classifier {self.classifier} "
            f"({self.classifier_version}), in {languages}. It learnt "
            f"{counted(len(self.outline.words), 'word')} from {reports}."
        )
        text += f" Its word vectors come from: {tallied(self.corpus)}." if self.corpus else ""
        return text + (f" Cases left out: {tallied(self.left_out)}." if self.left_out else "")

    def limits(self) -> list[str]:
        return [
            "Research software, not a medical device. Its text is checked against the classifier's findings, "
            "and is as wrong as they are.",
            "Names are kept out of its words by rule. Read the words in generator.json before you share it.",
        ]


@dataclass(frozen=True, eq=False)
class Generator:
    name: str
    card: GeneratorCard
    weights: bytes

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.weights + self.card.outline.model_dump_json().encode()).hexdigest()[:12]

    @property
    def raw_source(self) -> str:
        """What a study calls its unchecked texts."""
        return f"{self.name}{RAW}"

    def serves(self, classifier_version: str, language: Language) -> bool:
        return classifier_version == self.card.classifier_version and language in self.card.languages

    def save(self, folder: Path) -> None:
        card = self.card
        lines = [
            f"# Generator card: {self.name}",
            f"Version {self.version}, trained on {card.trained_on}. {card.description()}",
            *card.limits(),
        ]
        save_folder(
            folder, {CARD: card.model_dump_json(), README: "\n\n".join(lines)}, {WEIGHTS: self.weights}
        )


def generator_names(trained: Path) -> list[str]:
    return folder_names(trained, CARD)


def is_generator(trained: Path, name: str) -> bool:
    return find_folder(trained, name, CARD) is not None


def load_generator(trained: Path, name: str) -> Generator:
    with reading_model(trained, name, CARD, "generator") as folder:
        card = GeneratorCard.model_validate_json((folder / CARD).read_bytes())
        return Generator(folder.resolve().name, card, read_weights(folder, WEIGHTS))
