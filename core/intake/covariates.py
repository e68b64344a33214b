"""A table's covariates. Unknown columns are kept only where they cannot point at a person."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from core.intake import columns as vocabulary
from core.tables import Table, column_name, is_missing, is_numeric, numbers

MEASUREMENT_DIGITS = 4  # anything longer is more likely a record or phone number


def read_covariates(
    table: Table, columns: Mapping[str, str], keep: Collection[str]
) -> Iterator[tuple[str, list[Any]]]:
    def texts(column: str) -> list[str | None]:
        return [None if is_missing(cell := row.cells[column]) else cell for row in table.rows]

    for name, column in columns.items():
        if name in vocabulary.NUMBER_FIELDS:
            yield name, numbers(table, column)
        elif name == "sex":
            yield name, [cell and vocabulary.SEXES.get(cell.casefold(), cell) for cell in texts(column)]
        elif name in vocabulary.CATEGORY_FIELDS:
            yield name, texts(column)

    kept = {column_name(column) for column in keep}
    table.require(*kept)
    for column in (column for column in table.columns if column not in columns.values()):
        if column not in kept and vocabulary.IDENTIFYING.search(column):
            continue
        cells = texts(column)
        if is_numeric(table, column):
            # Read as digits alone first: a column that is left out must not fail for being ambiguous.
            if column in kept or all(_is_small(cell) for cell in cells if cell):
                yield column, numbers(table, column)
        elif all(cell.casefold() in vocabulary.YES_NO for cell in cells if cell):
            yield column, [cell and float(vocabulary.YES_NO[cell.casefold()]) for cell in cells]
        elif column in kept:
            yield column, cells


def _is_small(number: str) -> bool:
    whole = re.sub(r"\D", "", re.sub(r"[.,]\d*$", "", number))
    return len(whole) <= MEASUREMENT_DIGITS
