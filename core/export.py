"""The one exporter: CSV and XLSX that Excel opens as they were meant."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

import xlsxwriter

from domain.errors import CoxaError

Cell = str | int | float | bool | datetime | date | None

_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
_MAX_CELL_UNITS = 32_767  # UTF-16 code units
_MAX_SHEET_NAME_UNITS = 31
_MAX_EXACT_INTEGER = 10**15
_BROKEN_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"Every row of sheet {self.name!r} needs {len(self.columns)} cells.")


def to_csv(sheet: Sheet) -> bytes:
    output = io.StringIO(newline="")
    csv.writer(output).writerows(map(_csv_text, row) for row in (sheet.columns, *sheet.rows))
    # Without the byte-order mark, Excel assumes the system's code page.
    return output.getvalue().encode("utf-8-sig")


def to_xlsx(*sheets: Sheet) -> bytes:
    output = io.BytesIO()
    # In memory, so that no patient data passes through the system's temporary folder.
    workbook = xlsxwriter.Workbook(output, {"in_memory": True})
    taken_names = {"history"}  # reserved by Excel
    for sheet in sheets:
        name = _sheet_name(sheet.name, taken_names)
        taken_names.add(name.lower())
        _write_sheet(workbook, name, _with_continuations(sheet))
    workbook.close()
    return output.getvalue()


def _repaired(text: str) -> str:
    # Vertical tab and form feed are the line and page breaks of text pasted from Word.
    return _BROKEN_CHARACTER.sub("\ufffd", text).replace("\v", "\n").replace("\f", "\n")


def _as_text(cell: Cell) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    return str(cell).lower() if isinstance(cell, bool) else _repaired(str(cell))


def _csv_text(cell: Cell) -> str:
    text = _as_text(cell)
    is_number = isinstance(cell, int | float) or _NEGATIVE_NUMBER.fullmatch(text)
    # Quotes do not stop Excel from running a formula; a leading apostrophe does.
    return f"'{text}" if _FORMULA_START.match(text) and not is_number else text


def _pieces(text: str, units: int) -> list[str]:
    """Split text by Excel's count, in which a character beyond U+FFFF is two."""
    pieces, start = [], 0
    while start < len(text):
        encoded = text[start : start + units].encode("utf-16-le")
        pieces.append(encoded[: 2 * units].decode("utf-16-le", errors="ignore"))
        start += len(pieces[-1])
    return pieces or [""]


def _sheet_name(wanted: str, taken: set[str]) -> str:
    stem = " ".join(re.sub(r"[\[\]:*?/\\]", " ", _repaired(wanted)).split())
    number = 1
    while True:
        suffix = f" ({number})" if number > 1 else ""
        name = (_pieces(stem, _MAX_SHEET_NAME_UNITS - len(suffix))[0].strip("' ") or "Sheet") + suffix
        if name.lower() not in taken:
            return name
        number += 1


def _with_continuations(sheet: Sheet) -> list[Sequence[Cell]]:
    """The sheet's columns, header first. Text too long for a cell goes on in added columns beside it."""
    columns: list[Sequence[Cell]] = []
    for title, *cells in zip(sheet.columns, *sheet.rows, strict=True):
        split: list[Sequence[Cell]] = [
            _pieces(_repaired(cell), _MAX_CELL_UNITS) if isinstance(cell, str) else [cell]
            for cell in (title, *cells)
        ]
        for part in range(max(map(len, split))):
            column = [pieces[part] if part < len(pieces) else None for pieces in split]
            if part and column[0] is None:
                column[0] = f"{split[0][0]} (part {part + 1})"
            columns.append(column)
    if len(sheet.rows) >= _MAX_ROWS or len(columns) > _MAX_COLUMNS:
        raise CoxaError(f"The table '{sheet.name}' is too large for an Excel sheet; export it as CSV.")
    return columns


def _write_sheet(workbook: Any, name: str, columns: Sequence[Sequence[Cell]]) -> None:
    worksheet = workbook.add_worksheet(name)
    worksheet.freeze_panes(1, 0)
    bold = workbook.add_format({"bold": True})
    # Excel's Text format keeps a cell text after an edit, but old versions show long ones as ####.
    short_text = workbook.add_format({"num_format": "@"})
    long_text = workbook.add_format({"text_wrap": True, "valign": "top"})
    day = workbook.add_format({"num_format": "yyyy-mm-dd"})
    moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    for column, cells in enumerate(columns):
        width = max(len(_as_text(cell)) for cell in cells[:1000]) + 2
        worksheet.set_column(column, column, min(max(width, 8), 60))
        for row, cell in enumerate(cells):
            if isinstance(cell, bool):
                worksheet.write_boolean(row, column, cell)
            elif _is_exact_number(cell):
                worksheet.write_number(row, column, cell)
            elif isinstance(cell, datetime) and cell.year > 1900:
                # Excel has no time zones.
                plain = cell.astimezone(UTC).replace(tzinfo=None) if cell.tzinfo else cell
                worksheet.write_datetime(row, column, plain, moment)
            elif isinstance(cell, date) and cell.year > 1900:
                worksheet.write_datetime(row, column, cell, day)
            elif text := _as_text(cell):
                style = bold if row == 0 else long_text if len(text) > 60 or "\n" in text else short_text
                if text.startswith("<r>") and text.endswith("</r>"):
                    # XlsxWriter would copy such a string into the file as markup.
                    worksheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
                else:
                    worksheet.write_string(row, column, text, style)


def _is_exact_number(cell: Cell) -> bool:
    if isinstance(cell, int):
        return abs(cell) < _MAX_EXACT_INTEGER
    return isinstance(cell, float) and math.isfinite(cell)
