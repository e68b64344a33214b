"""Numbers, with the decimal mark decided by the whole column."""

import math
import re

from core.tables.missing import is_missing_quantity
from core.tables.table import Table, excerpt, line_error

_MAX_NUMBER_CHARACTERS = 100
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\u2009\u2019", "-- '")
_PATTERNS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)"
        rf"(\d*|[1-9]\d{{0,2}}([{grouping} '])\d{{3}}(\2\d{{3}})*)"  # plain, or in groups of three
        rf"([{mark}]\d*)?(e[+-]?\d+)?",
        re.IGNORECASE,
    )
    for mark, grouping in (".,", ",.")
}


def is_numeric(table: Table, column: str) -> bool:
    """Whether the column holds at least one number, and otherwise only missing values."""
    table.require(column)
    texts = {row.cells[column] for row in table.rows if not is_missing_quantity(row.cells[column])}
    return bool(texts) and all(map(_readings, texts))


def numbers(table: Table, column: str) -> list[float | None]:
    table.require(column)
    texts = {row.cells[column] for row in table.rows}
    readings = {text: _readings(text) for text in texts if not is_missing_quantity(text)}
    # The values that only one decimal mark explains.
    witnesses = {text: mark for text, options in readings.items() if len(options) == 1 for mark in options}
    marks = set(witnesses.values())
    has_grouping = any(("," if mark == "." else ".") in text for text, mark in witnesses.items())

    values: list[float | None] = []
    for row in table.rows:
        text = row.cells[column]
        if text not in readings:
            values.append(None)
            continue
        options = readings[text]
        if len(set(options.values())) == 1:
            values.append(next(iter(options.values())))
        elif options and (mark := _decimal_mark(text, marks, has_grouping, table.delimiter)):
            values.append(options[mark])
        else:
            cause = "is not a number; correct it or leave the cell empty"
            if options:
                low, high = sorted(options.values())
                cause = f"is ambiguous ({low:g} or {high:g}); drop the thousands separator or add a decimal 0"
            raise line_error(table.name, row.line, f"'{excerpt(text)}' in column {column} {cause}")
    return values


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that fits."""
    if len(text) > _MAX_NUMBER_CHARACTERS:
        return {}
    text = text.translate(_TYPOGRAPHY)
    readings = {
        mark: float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in readings.items() if math.isfinite(value)}


def _decimal_mark(text: str, marks: set[str], has_grouping: bool, delimiter: str) -> str | None:
    """The decimal mark for a value like 1.234, or None when the evidence does not settle it."""
    written = "." if "." in text else ","
    customary = "," if delimiter == ";" else "."
    if not marks:
        return written if written == customary else None
    if len(marks) > 1:
        return None
    (mark,) = marks
    # Reading thousands needs more than one typed "21,5" among a spreadsheet's true numbers.
    delimiter_agrees = delimiter in {",", ";"} and mark == customary
    return mark if mark == written or has_grouping or delimiter_agrees else None
