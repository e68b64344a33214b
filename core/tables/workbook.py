"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection
from datetime import datetime

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core.tables.header import Record, check_size, clean_cell, find_header, tabulate
from core.tables.limits import MAX_UNPACKED_BYTES
from core.tables.table import Table
from domain.errors import CoxaError

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def read_workbook(name: str, data: bytes, expected: Collection[str]) -> Table:
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(name, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            _records(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OSError,
        ValueError,
    ) as error:
        raise CoxaError(
            f"{name} is damaged, protected by a password or not a workbook; save it again as XLSX or CSV."
        ) from error
    best = max(filter(None, sheets), key=lambda records: _fit(records, expected), default=[])
    return tabulate(name, best, expected)


def _check_unpacked_size(name: str, data: bytes) -> None:
    """Look before parsing: the parser allocates a sheet's whole rectangle, and aborts when it cannot."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise CoxaError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB; split it.")
        for member in archive.infolist():
            with archive.open(member) as part:
                dimension = _DIMENSION.search(part.read(4096))
            if dimension:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(dimension[1][::-1]))
                check_size(name, rows=int(dimension[2]), columns=columns)


def _fit(records: list[Record], expected: Collection[str]) -> tuple[int, bool]:
    """The expected names decide; failing that, a table beats a cover sheet."""
    position, matches = find_header(records, expected)
    return matches, records[position].filled > 1 and position + 1 < len(records)


def _records(sheet: CalamineSheet) -> list[Record]:
    grid = [[_as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    # A cell merged downwards, such as one patient id beside three films, belongs to each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = grid[top][left]
    return [Record(line, cells) for line, cells in enumerate(grid, start=1) if any(cells)]


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            # Excel shows 15 digits; further ones are noise from formulas.
            return str(int(value)) if value.is_integer() else f"{value:.15g}"
        case datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case _:
            return clean_cell(str(value))
