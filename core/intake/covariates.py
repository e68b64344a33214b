"""A table's covariates. An unknown column could point at a person, unless it only says yes or no."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from core.intake import columns as vocabulary
from core.tables import Row, Table, column_name, is_missing, is_numeric, numbers

IN_YEARS = re.compile(r"(?:>=?|≥)? ?(\d{1,3}) ?(?:\+|y|yrs?|years?|j|jr|jaar)?", re.IGNORECASE)


def read_covariates(
    table: Table, columns: Mapping[str, str], keep: Collection[str]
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

    kept = {column_name(column) for column in keep}
    table.require(*kept)
    for column in (column for column in table.columns if column not in columns.values()):
        cells = texts(column)
        if all(cell.casefold() in vocabulary.YES_NO for cell in cells if cell):
            yield column, [cell and float(vocabulary.YES_NO[cell.casefold()]) for cell in cells]
        elif column in kept:
            yield column, numbers(table, column) if is_numeric(table, column) else cells


def plain_ages(table: Table, column: str) -> list[float | None]:
    rows = (Row(row.line, {column: _plain_age(row.cells[column])}) for row in table.rows)
    return numbers(replace(table, rows=tuple(rows)), column)


def _plain_age(cell: str) -> str:
    """DICOM writes 084Y, and de-identified exports >89 or 90+."""
    if match := IN_YEARS.fullmatch(cell):
        return str(int(match[1]) + bool(re.match(">[^=]", cell)))
    return cell
