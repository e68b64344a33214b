"""A table's covariates. An unknown column could point at a person, unless it only says yes or no."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from core.intake import columns as vocabulary
from core.tables import Row, Table, is_missing, is_numeric, numbers
from domain.intake import KEEP, LEAVE_OUT

IN_YEARS = re.compile(r"(?:>=?|≥)? ?(\d{1,3}) ?(?:\+|y|yrs?|years?|j|jr|jaar)?", re.IGNORECASE)


def read_covariates(
    table: Table, columns: Mapping[str, str], chosen: Mapping[str, str]
) -> Iterator[tuple[str, list[Any]]]:
    """Each covariate's name, and its value in every row."""

    def texts(column: str) -> list[str | None]:
        return [None if is_missing(cell := row.cells[column]) else cell for row in table.rows]

    for name, column in columns.items():
        if name == "age":
            yield name, plain_ages(table, column)
        elif name in vocabulary.NUMBER_FIELDS:
            yield name, numbers(table, column)
        elif name == "sex":
            yield name, [cell and vocabulary.SEXES.get(cell.casefold(), cell) for cell in texts(column)]
        elif name in vocabulary.CATEGORY_FIELDS:
            yield name, texts(column)

    for column in table.columns:
        if column in columns.values() or chosen.get(column) == LEAVE_OUT:
            continue
        cells = texts(column)
        if not any(cells) or is_yes_or_no(table, column):
            yield column, [cell and float(vocabulary.YES_NO[cell.casefold()]) for cell in cells]
        elif chosen.get(column) == KEEP:
            yield column, numbers(table, column) if is_numeric(table, column) else cells


def is_yes_or_no(table: Table, column: str) -> bool:
    """An empty column is not: the next export may have names in it."""
    cells = {row.cells[column].casefold() for row in table.rows}
    filled = {cell for cell in cells if not is_missing(cell)}
    return bool(filled) and filled <= vocabulary.YES_NO.keys()


def plain_ages(table: Table, column: str) -> list[float | None]:
    rows = (Row(row.line, {column: _plain_age(row.cells[column])}) for row in table.rows)
    return numbers(replace(table, rows=tuple(rows)), column)


def _plain_age(cell: str) -> str:
    """DICOM writes 084Y, and de-identified exports >89 or 90+."""
    if match := IN_YEARS.fullmatch(cell):
        return str(int(match[1]) + bool(re.match(">[^=]", cell)))
    return cell
