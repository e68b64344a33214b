"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice

from core.tables.header import Record, clean_cell, find_header, tabulate
from core.tables.limits import HEADER_SEARCH_ROWS, MAX_CELL_CHARACTERS
from core.tables.table import Table, line_error

# On a tie the first wins: a comma is the likeliest to be part of the text.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([\t;|,])"?(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 500_000


def read_delimited(name: str, text: str, expected: Collection[str]) -> Table:
    if not text.strip(_DELIMITERS + ' "\r\n'):
        return tabulate(name, [], expected)
    # The csv module has one limit for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        sample = text[:_SAMPLE_CHARACTERS]
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(name, sample, candidate, expected))
    records = list(_records(name, text, delimiter, strict=True))
    is_split = any(len(record.cells) > 1 for record in records)
    return tabulate(name, records, expected, delimiter if is_split else "")


def _fit(name: str, sample: str, delimiter: str, expected: Collection[str]) -> tuple[int, bool, float]:
    """How well a delimiter explains the sample. csv.Sniffer is misled by titles and free text."""
    records = list(islice(_records(name, sample, delimiter, strict=False), HEADER_SEARCH_ROWS))
    if not records:
        return 0, False, 0
    position, matches = find_header(records, expected)
    width = len(records[position].cells)
    return matches, width > 1, sum(len(record.cells) == width for record in records) / len(records)


def _records(name: str, text: str, delimiter: str, *, strict: bool) -> Iterator[Record]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for raw_cells in reader:
            cells = [clean_cell(cell) for cell in raw_cells]
            if any(cells):
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a quote is not closed, or a quote inside a quoted cell is not doubled"
        if "field limit" in str(error):
            cause = f"a cell is longer than {MAX_CELL_CHARACTERS:,} characters, or its quote is not closed"
        raise line_error(name, line, cause) from error
