"""Telling a table with a column for each rater from one that merely lacks a rater column."""

from core.tables import Table, is_missing, is_numeric


def _texts(table: Table, column: str) -> set[str]:
    return {row.cells[column].casefold() for row in table.rows if not is_missing(row.cells[column])}


def names_the_rows(table: Table, columns: tuple[str, ...]) -> bool:
    """A first column under any name, with a value of its own on each row that is mostly no rater's answer."""
    names = _texts(table, columns[0])
    answers = set[str]().union(*(_texts(table, column) for column in columns[1:]))
    if len(names) < len(table.rows) or names <= answers:
        return False
    if not is_numeric(table, columns[0]):
        return True
    # Measurements can all differ too, but they do not count up in steps of one.
    return all(map(str.isdecimal, names)) and (
        max(map(int, names)) - min(map(int, names)) < len(names) or 2 * len(answers) <= len(names)
    )


def hold_the_same_kind(table: Table, columns: tuple[str, ...]) -> bool:
    """Raters give numbers, or share some of their words."""
    if all(is_numeric(table, column) or not _texts(table, column) for column in columns):
        return True
    texts = [found for column in columns if (found := _texts(table, column))]
    seen_once: set[str] = set()
    shared: set[str] = set()
    for found in texts:
        shared |= found & seen_once
        seen_once |= found
    return all(found & shared for found in texts)
