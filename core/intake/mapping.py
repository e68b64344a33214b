"""Which of a case table's columns is which field, and mappings that are saved for the next export."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from sqlalchemy import select

from core.intake import columns as vocabulary
from core.intake.covariates import is_yes_or_no
from core.tables import Table, column_name, has_date, is_missing, read_table
from core.tables.table import excerpt
from core.workspace import Workspace
from db import Setting
from domain.dates import DateOrder
from domain.errors import CoxaError
from domain.intake import KEEP, LEAVE_OUT

SETTING = "column mapping/"
NAME = re.compile(r"[^\W_][\w .-]{0,39}")
FULL_NAME = re.compile(r"\D*[^\W\d_]{2}[ ,^]+[^\W\d_]\D*")
MEANINGS = (LEAVE_OUT, KEEP, *vocabulary.CASE_TABLE_FIELDS)
TIME_FIELDS = [name for name in vocabulary.RIS_FIELDS if name.endswith(("_time", "_date"))]
ROWS_TO_TELL_BY = 100


@dataclass(frozen=True)
class TableOptions:
    encoding: str | None = None
    date_order: DateOrder | None = None
    keep: Collection[str] = ()  # columns to store as covariates, whatever they hold
    columns: Mapping[str, str] = field(default_factory=dict)  # each with one of MEANINGS

    @property
    def chosen(self) -> dict[str, str]:
        """By column name. A column that is kept by name is no part of another field."""
        for meaning in self.columns.values():
            if meaning not in MEANINGS:
                raise CoxaError(f"'{excerpt(meaning)}' is not a field; use one of {', '.join(MEANINGS)}.")
        known = {vocabulary.plain(name) for name in vocabulary.ALL_SPELLINGS}
        kept = {name: KEEP for name in map(column_name, self.keep) if vocabulary.plain(name) not in known}
        return kept | {column_name(column): meaning for column, meaning in self.columns.items()}

    def fits(self, table: Table) -> bool:
        return all(column in table.columns for column, meaning in self.chosen.items() if meaning != LEAVE_OUT)


def read_case_table(path: Path, options: TableOptions) -> Table:
    return read_table(path, encoding=options.encoding, expected={*vocabulary.ALL_SPELLINGS, *options.chosen})


def map_columns(table: Table, options: TableOptions) -> dict[str, str]:
    """The column for each field: the one that was chosen, or else one that is named like it."""
    chosen = options.chosen
    table.require(*map(column_name, options.keep), *(name for name in chosen if chosen[name] != LEAVE_OUT))
    for meaning, count in Counter(chosen.values()).items():
        if count > 1 and meaning not in (LEAVE_OUT, KEEP):
            both = " and ".join(column for column in chosen if chosen[column] == meaning)
            raise CoxaError(f"The columns {both} are both mapped to {meaning}; choose one.")
    settled = {**_patient_as_name(table), **chosen}
    return {
        name: column
        for name, column in vocabulary.match_columns(table, vocabulary.CASE_TABLE_FIELDS, settled).items()
        if column in chosen or _holds_its_kind(table, name, column)
    }


def suggest_mapping(table: Table, options: TableOptions) -> dict[str, str]:
    """What each column would be read as."""
    chosen, fields = options.chosen, {column: name for name, column in map_columns(table, options).items()}
    return {
        column: fields.get(column)
        or chosen.get(column)
        or (KEEP if is_yes_or_no(table, column) else LEAVE_OUT)
        for column in table.columns
    }


def saved_mappings(workspace: Workspace) -> dict[str, TableOptions]:
    with workspace.read() as session:
        settings = session.scalars(
            select(Setting).where(Setting.name.startswith(SETTING)).order_by(Setting.name)
        )
        stored = {setting.name.removeprefix(SETTING): json.loads(setting.value) for setting in settings}
    return {
        name: TableOptions(
            date_order=each["date_order"] and DateOrder(each["date_order"]), columns=each["columns"]
        )
        for name, each in stored.items()
    }


def with_saved_mapping(workspace: Workspace, name: str, options: TableOptions) -> TableOptions:
    """What the options say themselves comes first."""
    if (saved := (mappings := saved_mappings(workspace)).get(name)) is None:
        raise CoxaError(
            f"No mapping is saved as '{excerpt(name)}'; there is {', '.join(mappings) or 'none'}."
        )
    taken = set(options.chosen.values()) - {LEAVE_OUT, KEEP}
    columns = {column: meaning for column, meaning in saved.columns.items() if meaning not in taken}
    return replace(
        options, date_order=options.date_order or saved.date_order, columns=columns | options.chosen
    )


def save_mapping(workspace: Workspace, name: str, options: TableOptions) -> None:
    if not NAME.fullmatch(name):
        raise CoxaError("A mapping's name has at most 40 letters, digits, spaces and hyphens.")
    value = json.dumps({"columns": options.chosen, "date_order": options.date_order})
    with workspace.write() as session:
        session.merge(Setting(name=SETTING + name, value=value))


def _patient_as_name(table: Table) -> dict[str, str]:
    """A column called only "patient" holds ids in one export and names in the next, which join nothing."""
    return {
        column: LEAVE_OUT
        for column in table.columns
        if vocabulary.plain(column) == "patient"
        and any(FULL_NAME.fullmatch(row.cells[column]) for row in table.rows[:ROWS_TO_TELL_BY])
    }


def _holds_its_kind(table: Table, name: str, column: str) -> bool:
    """A name alone is not enough: "signed" may hold yes or no, and "reading time" a number of seconds."""
    if name not in vocabulary.RIS_FIELDS:
        return True
    if name == "acquisition_time" or name not in TIME_FIELDS:
        return not is_yes_or_no(table, column)
    filled = (row.cells[column] for row in table.rows if not is_missing(row.cells[column]))
    return any(":" in cell or has_date(cell) for cell in islice(filled, ROWS_TO_TELL_BY))
