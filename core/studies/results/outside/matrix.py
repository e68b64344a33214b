"""Telling a table with a column for each rater from one that merely lacks a rater column."""

from collections.abc import Sequence

from core.tables import Table, is_missing, is_numeric


def texts(table: Table, column: str) -> set[str]:
    return {row.cells[column].casefold() for row in table.rows if not is_missing(row.cells[column])}


def names_the_rows(table: Table, columns: tuple[str, ...]) -> bool:
    """A first column under any name, with a value of its own on each row that is mostly no rater's answer."""
    names = texts(table, columns[0])
    answers = set[str]().union(*(texts(table, column) for column in columns[1:]))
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
    if all(is_numeric(table, column) or not texts(table, column) for column in columns):
        return True
    given = [found for column in columns if (found := texts(table, column))]
    seen_once: set[str] = set()
    shared: set[str] = set()
    for found in given:
        shared |= found & seen_once
        seen_once |= found
    return all(found & shared for found in given)


def looks_like_answers(table: Table, column: str, others: Sequence[str]) -> bool:
    """Most of its values are found in the other columns too."""
    own = texts(table, column)
    return 2 * len(own & set[str]().union(*(texts(table, other) for other in others))) > len(own)
