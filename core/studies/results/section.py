"""What one analysis adds to the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.documents import Cell, Chart, PValue, Table

MAX_ROWS = 300


@dataclass(frozen=True)
class Section:
    headlines: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()


def table(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]], note: str = "", decimals: int = 2
) -> list[Table]:
    """Nothing without rows, and only the start of what would run to pages."""
    if len(rows) > MAX_ROWS:
        note = f"Only the first {MAX_ROWS} of {len(rows):,} rows are shown. {note}".strip()
    return [Table(title, columns, rows[:MAX_ROWS], note, decimals)] if rows else []


def p_cell(p: float | None) -> PValue | None:
    return None if p is None else PValue(p)
