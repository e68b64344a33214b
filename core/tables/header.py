"""Find the header among a file's rows, and name the cells under it."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from statistics import median_high
from typing import NamedTuple

from core.tables.limits import HEADER_SEARCH_ROWS, MAX_CELL_CHARACTERS, MAX_CELLS
from core.tables.table import Row, Table, excerpt, line_error
from domain.errors import CoxaError

# patient|ID and MRI|Result, but not the plural in UIDs.
_WORD_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b)[a-z])")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060]")
_UNIT = re.compile(r"-?|\([^()]*\)|\[[^][]*\]")
_TOTALS = frozenset({"total", "totals", "grand_total", "totaal", "eindtotaal", "gesamt", "summe", "sum"})
_SURROGATE = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    """A row that is not empty, before it is known to be a title, the header or data."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


class Header(NamedTuple):
    position: int
    matches: int  # how many of the expected names it holds


def column_name(text: str) -> str:
    """Lower snake case: "Patient ID " and "PatientID" both give patient_id."""
    words = _WORD_BOUNDARY.sub(" ", unicodedata.normalize("NFKC", text))
    return "_".join(re.findall(r"[^\W_]+", words.lower()))


def clean_cell(text: str) -> str:
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
        # Text pasted from Word or a web page must still match "no fracture".
        text = text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{NARROW NO-BREAK SPACE}", " ")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\0").strip()


def find_header(records: Sequence[Record], expected: Collection[str]) -> Header:
    top = records[:HEADER_SEARCH_ROWS]
    usual_width = median_high(record.filled for record in top)
    first_wide = next(index for index in range(len(top)) if not _is_title(top, index, usual_width))
    matches = [len({column_name(cell) for cell in record.cells}.intersection(expected)) for record in top]
    # Further down, one known word may be a value ("fracture"), so it needs a row wider than all above it.
    candidates = [
        index
        for index, record in enumerate(top)
        if matches[index] > 1
        or (matches[index] and all(above.filled < record.filled for above in top[:index]))
    ]
    best = max(candidates, key=lambda index: (matches[index], index == first_wide), default=first_wide)
    return Header(best, matches[best])


def _is_title(top: Sequence[Record], index: int, usual_width: int) -> bool:
    record = top[index]
    if record.filled >= usual_width:
        return False
    set_apart = index + 1 < len(top) and top[index + 1].line > record.line + 1
    return set_apart or record.filled * 2 <= usual_width


def tabulate(name: str, records: Sequence[Record], expected: Collection[str], delimiter: str = "") -> Table:
    if not records:
        raise CoxaError(f"{name} is empty.")
    position, matches = find_header(records, expected)
    header = records[position]
    if not matches and _looks_like_data(header):
        raise line_error(name, header.line, "this row holds values, not column names; add a header row")
    # Joined exports repeat their header.
    body = [record for record in records[position + 1 :] if record.cells != header.cells]
    if body and all(map(_UNIT.fullmatch, body[0].cells)):
        del body[0]
    if body and _is_total(body):
        raise line_error(name, body[-1].line, "the last row is a total, which would count as data; remove it")
    width = len(header.cells)
    check_size(name, rows=len(body), columns=width)
    _check_widths(name, width, body)
    for record in body:
        record.cells.extend([""] * (width - len(record.cells)))

    used = [index for index in range(width) if header.cells[index] or any(row.cells[index] for row in body)]
    columns = name_columns(name, header.line, {index: header.cells[index] for index in used})
    rows = tuple(
        checked_row(name, line, {column: cells[index] for index, column in columns.items()})
        for line, cells in body
    )
    return Table(name, tuple(columns.values()), rows, delimiter)


def _looks_like_data(header: Record) -> bool:
    return bool(re.fullmatch(r"\d[\d.,/:-]*", header.cells[0])) and header.cells[:2] != ["0", "1"]


def _is_total(body: Sequence[Record]) -> bool:
    label, *others = body[-1].cells
    # "Total" is also a kind of hip replacement, so the word alone is not enough.
    return (
        column_name(label) in _TOTALS
        and any(others)
        and not any(character.isalpha() for cell in others for character in cell)
        and all(record.cells[0] != label for record in body[:-1])
    )


def _check_widths(name: str, width: int, body: Sequence[Record]) -> None:
    # An empty surplus cell is harmless when every row has one; in some rows only, it betrays shifted cells.
    all_rows_longer = all(len(record.cells) > width for record in body)
    for line, cells in body:
        if len(cells) > width and (any(cells[width:]) or not all_rows_longer):
            raise line_error(
                name,
                line,
                f"the row has {len(cells)} cells but the header has {width}; "
                "put double quotes around text that holds the separator",
            )
        # Some programs leave off empty last cells; a short row of prose is a note or a broken report.
        if len(cells) < width and (" " in cells[0] or (len(cells) == 1 and width > 2)):
            raise line_error(
                name,
                line,
                f"the row has only {len(cells)} of the header's {width} cells; "
                "remove it if it is a note, or put double quotes around text that spans lines",
            )


def name_columns(name: str, line: int, titles: dict[int, str]) -> dict[int, str]:
    """The column name for each position's title; a column without one is named after its position."""
    positions: dict[str, int] = {}
    for index, title in titles.items():
        column = column_name(title) or f"column_{index + 1}"
        if positions.setdefault(column, index) != index:
            raise line_error(
                name,
                line,
                f"columns {positions[column] + 1} and {index + 1} have the duplicate name "
                f"'{excerpt(column)}'; rename one",
            )
    return {index: column for column, index in positions.items()}


def check_size(name: str, *, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise CoxaError(
            f"{name} spans {rows:,} rows and {columns:,} columns, over the limit of {MAX_CELLS:,} cells; "
            "remove stray cells or split the table."
        )


def checked_row(name: str, line: int, cells: dict[str, str]) -> Row:
    if max(map(len, cells.values())) > MAX_CELL_CHARACTERS:
        raise line_error(name, line, f"a cell is longer than {MAX_CELL_CHARACTERS:,} characters")
    return Row(line, cells)
