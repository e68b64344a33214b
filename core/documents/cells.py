"""A table's cells as people read them."""

import math
from typing import NamedTuple

from core.documents.blocks import Cell, Estimate, PValue, Table

SMALLEST_P = 0.0001


class Shown(NamedTuple):
    text: str
    detail: str = ""  # an estimate's interval and n, or why it has none


class Column(NamedTuple):
    name: str
    is_numeric: bool
    cells: list[Shown]


def rounded(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}"


def p_value(p: float) -> str:
    return f"< {SMALLEST_P}" if p < SMALLEST_P else rounded(p, 4)


def shown_columns(table: Table) -> list[Column]:
    """A column with nothing in it is left out."""
    columns = []
    for name, *cells in zip(table.columns, *table.rows, strict=True):
        shown = [_shown(cell, table.decimals) for cell in cells]
        if not cells or any(each.text for each in shown):
            columns.append(Column(str(name), any(isinstance(cell, int | float) for cell in cells), shown))
    return columns


def _shown(cell: Cell, decimals: int) -> Shown:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return Shown("")
    if isinstance(cell, PValue):
        return Shown(p_value(cell))
    if isinstance(cell, float):
        return Shown(rounded(cell, decimals))
    if isinstance(cell, int | str):
        return Shown(cell if isinstance(cell, str) else f"{cell:,}")
    return _estimate(cell, decimals)


def _estimate(estimate: Estimate, decimals: int) -> Shown:
    if estimate.value is None:
        return Shown("not estimable", f"({estimate.reason})")
    interval = estimate.reason
    if estimate.low is not None and estimate.high is not None:
        interval = f"{rounded(estimate.low, decimals)} to {rounded(estimate.high, decimals)}"
    return Shown(rounded(estimate.value, decimals), f"({interval}; n = {estimate.n:,})")
