"""A trained summariser: a folder that transformers can load, with a card and a quick copy of its weights."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from core.documents import Document
from core.documents.stored import load_document
from core.model_folders import folder_names, reading_model
from domain.errors import CoxaError
from domain.findings import Language
from domain.recipe import Epoch
from domain.summaries import SummaryRecipe
from models.backbone import TOKENIZER
from models.summaries.generating import QUICK

CARD, RESULTS = "summariser.json", "results.json"


class SummariserCard(BaseModel):
    format: Literal[1] = 1
    version: str
    recipe: SummaryRecipe
    teacher: str
    languages: tuple[Language, ...]
    synthetic: bool
    impressions: int
    targets: dict[str, int]  # by their state
    left_out: dict[str, int]
    history: list[Epoch]
    loss_by_size: dict[int, list[float]]  # step two's validation loss after each epoch
    trained_on: date


@dataclass(frozen=True)
class Summariser:
    folder: Path
    card: SummariserCard

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def label(self) -> str:
        return f"{self.name} {self.card.version}"

    def results(self) -> Document:
        return load_document((self.folder / RESULTS).read_bytes())


def summariser_names(trained: Path) -> list[str]:
    return folder_names(trained, CARD)


def load_summariser(trained: Path, name: str) -> Summariser:
    if not summariser_names(trained) and not Path(name, CARD).is_file():
        raise CoxaError(f"There is no summariser '{name}'; train one with: coxa train summaries")
    with reading_model(trained, name, CARD, "summariser") as folder:
        for needed in (RESULTS, TOKENIZER, f"{QUICK}/model.bin"):
            (folder / needed).stat()
        return Summariser(folder, SummariserCard.model_validate_json((folder / CARD).read_bytes()))
