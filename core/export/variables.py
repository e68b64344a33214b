"""What a column holds and means, for a codebook or a statistics package."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, count

from core.export.cells import Cell


class Content(StrEnum):
    TEXT = "text"
    CATEGORY = "category"  # one of a few words
    INTEGER = "whole number"
    DECIMAL = "decimal number"
    MOMENT = "date and time"


class Level(StrEnum):
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    SCALE = "scale"


@dataclass(frozen=True)
class Variable:
    name: str
    meaning: str
    content: Content = Content.TEXT
    level: Level = Level.NOMINAL
    labels: Mapping[Cell, str] = field(default_factory=dict)  # by value
    bounds: tuple[int, int] | None = None

    def codes(self, found: Iterable[Cell] = ()) -> dict[Cell, int]:
        """A number for each category: the labelled ones in their order, then any others `found`."""
        categories = dict.fromkeys(chain(self.labels, (cell for cell in found if cell not in (None, ""))))
        return {category: code for code, category in enumerate(categories, 1)}


def free_name(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted}_{number}" for number in count(2))
    return next(name for name in chain([wanted], numbered) if name not in taken)
