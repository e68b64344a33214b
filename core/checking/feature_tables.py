"""Features that were made elsewhere: a ready matrix, or what experts coded."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from core.checking.labelled import ANSWERS, is_key
from core.reading.records import CONCLUSION_COLUMNS, REPORT_COLUMNS
from core.tables import Table, is_missing, is_numeric, numbers
from core.tables.table import excerpt, line_error
from domain.errors import CoxaError
from models.checking.predictors import Matrix

MAX_FEATURES, MAX_LEVELS = 5000, 20
FEWEST_WITH_A_TEXT = 3  # a rarer one teaches little, and may be a patient's name
LARGEST = 1e30  # within what 32 bits hold
_NOT_FEATURES = frozenset({*REPORT_COLUMNS, *CONCLUSION_COLUMNS})


def table_features(table: Table, left_out: Collection[str]) -> tuple[list[str], Matrix]:
    if len(table.columns) > MAX_FEATURES:
        raise CoxaError(f"{table.name} has {len(table.columns):,} columns; the limit is {MAX_FEATURES:,}.")
    wanted = [
        each for each in table.columns if not (is_key(each) or each in _NOT_FEATURES or each in left_out)
    ]
    coded = dict(feature for column in wanted for feature in _coded(table, column))
    if not coded:
        raise CoxaError(f"{table.name} has no column that could be a feature.")
    return list(coded), np.array(list(coded.values()), np.float32).T.copy()


def in_short(column: str) -> str:
    """Some exports write a column's name, and its status, twice."""
    return re.sub(r"^(.+)_\1_(.+)\2$", r"\1_\2", column).replace("_", " ")


def _coded(table: Table, column: str) -> Iterator[tuple[str, Sequence[float | None]]]:
    """A number as it is, yes and no as 1 and 0, and any other as a feature for each value."""
    texts = [row.cells[column].casefold() for row in table.rows]
    levels = sorted(text for text in set(texts) if not is_missing(text))
    values: Sequence[float | None]
    if set(levels) <= ANSWERS.keys():
        values = [ANSWERS.get(text) for text in texts]
    elif is_numeric(table, column) or any(re.fullmatch(r"-?[\d.,]+", level) for level in levels):
        values = numbers(table, column)
    elif len(levels) > MAX_LEVELS:
        raise CoxaError(
            f"Column {excerpt(column)} of {table.name} has over {MAX_LEVELS} different texts; remove it."
        )
    else:
        common = (level for level in levels if texts.count(level) >= FEWEST_WITH_A_TEXT)
        yield from ((f"{column} = {level}", [text == level for text in texts]) for level in common)
        return
    if not levels or _counts_rows(table, values):
        return
    for row, value in zip(table.rows, values, strict=True):
        if value is None or abs(value) > LARGEST:
            raise line_error(
                table.name, row.line, f"column {excerpt(column)} has no usable value; fill it in"
            )
    yield column, values


def _counts_rows(table: Table, values: Sequence[float | None]) -> bool:
    """The row numbers that R and pandas add, gaps and all, would give the labels away in a sorted table."""
    by_line = {
        row.line: value
        for row, value in zip(table.rows, values, strict=True)
        if value is not None and value % 1 == 0
    }
    in_order = [by_line[line] for line in sorted(by_line)]
    return len(by_line) == len(values) and all(first < last for first, last in pairwise(in_order))
