"""A table of text cells that remembers where each row came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.errors import CoxaError


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the row starts, as the user's editor or spreadsheet numbers it
    cells: dict[str, str]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    delimiter: str = ""  # a hint to the decimal mark; empty when the file has none

    def require(self, *columns: str) -> None:
        for column in columns:
            if column not in self.columns:
                present = excerpt(", ".join(self.columns), limit=300)
                raise CoxaError(f"{self.name} has no column '{column}'; its columns are {present}.")


def line_error(name: str, line: int, cause: str) -> CoxaError:
    return CoxaError(f"{name}, line {line}: {cause}.")


def excerpt(text: str, limit: int = 40) -> str:
    """The start of a text, on one line, for a message."""
    start = "".join(character if character.isprintable() else " " for character in text[:limit])
    return start + "…" if len(text) > limit else start


def without_repeats(table: Table, key: Sequence[str]) -> Table:
    """Drop rows that repeat an earlier one exactly, and refuse rows that share a key but differ."""
    table.require(*key)
    distinct: dict[tuple[str, ...], Row] = {}
    for row in table.rows:
        distinct.setdefault(tuple(row.cells[column] for column in table.columns), row)

    first_with_key: dict[tuple[str, ...], Row] = {}
    for row in distinct.values():
        identity = tuple(row.cells[column] for column in key)
        first = first_with_key.setdefault(identity, row)
        if first is not row and any(identity):
            differing = next(column for column in table.columns if row.cells[column] != first.cells[column])
            # The key's value stays out of the message: it may identify a patient, and messages are logged.
            raise CoxaError(
                f"{table.name}, lines {first.line} and {row.line}: the rows have the same "
                f"{' and '.join(key)} but differ in {differing}; correct or remove the duplicate."
            )
    return replace(table, rows=tuple(distinct.values()))
