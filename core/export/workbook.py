"""XLSX in which text stays text, and numbers and dates are real."""

import io
import math
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any

import xlsxwriter

from core.export.cells import Cell, Sheet, as_text, continued, in_utc, pieces
from domain.characters import repaired
from domain.errors import CoxaError

_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
_UNITS = "utf-16-le"  # Excel counts text in this encoding's units of two bytes
_MAX_CELL_UNITS = 32_767
_MAX_SHEET_NAME_UNITS = 31
_MAX_EXACT_INTEGER = 10**15
_MAX_WIDTH = 60
_STYLES = {
    "header": {"bold": True},
    # Excel's Text format keeps a cell text after an edit, but old versions show long ones as ####.
    "short_text": {"num_format": "@"},
    "long_text": {"text_wrap": True, "valign": "top"},
    "day": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}
type _Writing = tuple[Callable[..., int], tuple[Any, ...]]  # a sheet's method, and its other arguments


def to_xlsx(*sheets: Sheet) -> bytes:
    output = io.BytesIO()
    # In memory, so that no patient data passes through the system's temporary folder.
    workbook = xlsxwriter.Workbook(output, {"in_memory": True})
    styles = {name: workbook.add_format(style) for name, style in _STYLES.items()}
    taken_names = {"history"}  # reserved by Excel
    for sheet in sheets:
        name = _sheet_name(sheet.name, taken_names)
        taken_names.add(name.lower())
        _write_sheet(workbook.add_worksheet(name), styles, _with_continuations(sheet))
    workbook.close()
    return output.getvalue()


def _sheet_name(wanted: str, taken: set[str]) -> str:
    stem = " ".join(re.sub(r"[\[\]:*?/\\]", " ", repaired(wanted)).split())
    number = 1
    while True:
        suffix = f" ({number})" if number > 1 else ""
        cut = pieces(stem, 2 * (_MAX_SHEET_NAME_UNITS - len(suffix)), _UNITS)[0]
        name = (cut.strip("' ") or "Sheet") + suffix
        if name.lower() not in taken:
            return name
        number += 1


def _with_continuations(sheet: Sheet) -> list[Sequence[Cell]]:
    """The sheet's columns, header first. Text too long for a cell goes on in added columns beside it."""
    columns: list[Sequence[Cell]] = []
    for cells in zip(sheet.columns, *sheet.rows, strict=True):
        first, *added = continued(cells, 2 * _MAX_CELL_UNITS, _UNITS)
        columns.append(first)
        columns += ([more[0] or f"{first[0]} (part {part})", *more[1:]] for part, more in enumerate(added, 2))
    if len(sheet.rows) >= _MAX_ROWS or len(columns) > _MAX_COLUMNS:
        raise CoxaError(f"The table '{sheet.name}' is too large for an Excel sheet; export it as CSV.")
    return columns


def _write_sheet(worksheet: Any, styles: dict[str, Any], columns: Sequence[Sequence[Cell]]) -> None:
    worksheet.freeze_panes(1, 0)
    # Most cells repeat, so how to write a value is worked out once.
    writing = lru_cache(maxsize=None, typed=True)(partial(_writing, worksheet, styles))
    for column, cells in enumerate(columns):
        width = max(len(as_text(cell)) for cell in cells[:1000]) + 2
        worksheet.set_column(column, column, min(max(width, 8), _MAX_WIDTH))
        header = _text_writing(worksheet, as_text(cells[0]), styles["header"])
        for row, found in enumerate((header, *map(writing, cells[1:]))):
            if found:
                found[0](row, column, *found[1])


def _writing(worksheet: Any, styles: dict[str, Any], cell: Cell) -> _Writing | None:
    if isinstance(cell, bool):
        return worksheet.write_boolean, (cell,)
    if _is_exact_number(cell):
        return worksheet.write_number, (cell,)
    if isinstance(cell, datetime) and cell.year > 1900:
        return worksheet.write_datetime, (in_utc(cell), styles["moment"])
    if isinstance(cell, date) and cell.year > 1900:
        return worksheet.write_datetime, (cell, styles["day"])
    text = as_text(cell)
    if len(text) > _MAX_WIDTH or "\n" in text:
        return _text_writing(worksheet, text, styles["long_text"])
    # A style slows the writing of a cell, and a word needs none to stay text.
    return _text_writing(worksheet, text, None if text[:1].isalpha() else styles["short_text"])


def _text_writing(worksheet: Any, text: str, style: Any) -> _Writing | None:
    return (worksheet.write_string, (text, style)) if text else None


def _is_exact_number(cell: Cell) -> bool:
    if isinstance(cell, int):
        return abs(cell) < _MAX_EXACT_INTEGER
    return isinstance(cell, float) and math.isfinite(cell)
