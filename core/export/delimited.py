"""CSV in which Excel keeps the accents and runs no formula."""

import csv
import io
import re
from functools import lru_cache

from core.export.cells import Cell, Sheet, as_text

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def to_csv(sheet: Sheet) -> bytes:
    # Most cells repeat. The cache ends with the call, so that it keeps no patient's text.
    field = lru_cache(maxsize=None, typed=True)(_field)
    output = io.StringIO(newline="")
    csv.writer(output).writerows(map(field, row) for row in (sheet.columns, *sheet.rows))
    # Without the byte-order mark, Excel assumes the system's code page.
    return output.getvalue().encode("utf-8-sig")


def _field(cell: Cell) -> str:
    text = as_text(cell)
    is_number = isinstance(cell, int | float) or _NEGATIVE_NUMBER.fullmatch(text)
    # Quotes do not stop Excel from running a formula; a leading apostrophe does.
    return f"'{text}" if _FORMULA_START.match(text) and not is_number else text
