"""Tables of plain values, and text made fit for any file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from domain.characters import repaired

type Cell = str | int | float | bool | datetime | date | None


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"Every row of sheet {self.name!r} needs {len(self.columns)} cells.")


def as_text(cell: Cell) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return str(cell).lower() if isinstance(cell, bool) else repaired(str(cell))


def in_utc(moment: datetime) -> datetime:
    """Without its zone, which neither Excel nor SPSS can hold."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def pieces(text: str, size: int, encoding: str) -> list[str]:
    """Repaired text, split between characters into pieces of at most `size` bytes."""
    found, start = [], 0
    while start < len(text):
        found.append(text[start : start + size].encode(encoding)[:size].decode(encoding, errors="ignore"))
        start += len(found[-1])
    return found or [""]


def continued(cells: Sequence[Cell], size: int, encoding: str) -> list[Sequence[Cell]]:
    """A column, and as many more as it takes to hold the rest of its texts that exceed `size` bytes."""
    surely_fits = size // 4
    split = {
        text: pieces(repaired(text), size, encoding)
        for text in set(cells)
        if isinstance(text, str) and len(text) > surely_fits
    }
    if not split:
        return [cells]
    rows: list[Sequence[Cell]] = [
        split.get(cell, [cell]) if isinstance(cell, str) else [cell] for cell in cells
    ]
    return [[row[part] if part < len(row) else None for row in rows] for part in range(max(map(len, rows)))]
