"""A trained check, and its folder: JSON and safetensors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from safetensors.numpy import load, save

from core.checking.score import Score
from core.documents import Document
from core.documents.stored import dump_document, load_document
from core.model_folders import README, folder_names, read_weights, reading_model, save_folder
from core.stats import Estimate
from domain.checking import Learner
from models.checking.predictors import KINDS, Predictor

CARD, RESULTS, NOUN = "check.json", "results.json", "check"


class Member(BaseModel, frozen=True):
    source: str
    learner: Learner
    kind: Literal["Linear", "Forest", "Boosted"]
    columns: tuple[str, ...]


class Card(BaseModel, frozen=True):
    format: Literal[1] = 1
    score: Score
    chosen: str
    members: tuple[Member, ...]  # their probabilities are averaged
    figures: dict[str, Estimate]  # in nested folds, the choosing included
    reports: int
    called_for: int
    reads_reports: bool  # and not only tables of features
    concepts: frozenset[str]  # that the training reports named
    languages: tuple[str, ...]
    radlex: bool
    keep_mention: bool
    synthetic: bool
    trained_on: date

    @property
    def beats_chance(self) -> bool:
        """In its calls too: one that ranks well may still say yes to every report."""
        figures = self.figures["AUC"], self.figures["Balanced accuracy"]
        return all(each.value == 1 or (each.low or 0) > 0.5 for each in figures)

    @property
    def needs_its_language(self) -> bool:
        return any(member.learner is Learner.NGRAMS for member in self.members)

    def description(self) -> str:
        return (
            f"Says when {self.score.name} is called for: {self.chosen}, trained on {self.reports:,} "
            f"{'synthetic ' * self.synthetic}reports, of which {self.called_for:,} called for it."
        )

    def limits(self) -> list[str]:
        limits = {
            "It learnt from tables of features, so it cannot read a report.": not self.reads_reports,
            "It is not clearly better than chance.": not self.beats_chance,
            f"It reads words, so only these languages: {', '.join(self.languages)}.": self.needs_its_language,
        }
        return [limit for limit, holds in limits.items() if holds]


@dataclass(frozen=True)
class Check:
    folder: Path
    card: Card
    predictors: Sequence[Predictor]  # one for each member
    version: str

    @property
    def name(self) -> str:
        return self.folder.name

    def results(self) -> Document:
        with reading_model(self.folder.parent, self.name, CARD, NOUN):
            return load_document((self.folder / RESULTS).read_bytes())


def check_names(trained: Path) -> list[str]:
    return folder_names(trained, CARD)


def save_check(folder: Path, card: Card, predictors: Sequence[Predictor], results: Document) -> None:
    texts = {
        CARD: card.model_dump_json(indent=1),
        RESULTS: dump_document(results).decode(),
        README: "\n\n".join([f"# {folder.name}", card.description(), *card.limits()]),
    }
    save_folder(folder, texts, {f"member-{place}": save(vars(each)) for place, each in enumerate(predictors)})


def load_check(trained: Path, name: str) -> Check:
    with reading_model(trained, name, CARD, NOUN) as folder:
        return _loaded(folder.absolute(), (folder / CARD).stat().st_mtime_ns)


@lru_cache(32)
def _loaded(folder: Path, _changed: int) -> Check:
    card = Card.model_validate_json((folder / CARD).read_bytes())
    weights = [read_weights(folder, f"member-{place}") for place in range(len(card.members))]
    predictors = [
        KINDS[member.kind](**load(each)) for member, each in zip(card.members, weights, strict=True)
    ]
    return Check(folder, card, predictors, hashlib.sha256(b"".join(weights)).hexdigest()[:12])
