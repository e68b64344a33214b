"""Reports with their labels, from a table or a study, before any features are made."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.reading.records import ID_COLUMNS, first_of
from core.studies.results.outside.values import TRUTHS
from core.tables import Table, without_repeats
from domain.errors import CoxaError

ROW = "row"
KEY_COLUMNS = (*ID_COLUMNS, ROW)
PATIENT_COLUMNS = ("patient_id", "patient", "mrn")
ANSWERS = (
    TRUTHS | {"1.0": True, "1,0": True, "wahr": True} | dict.fromkeys(("0.0", "0,0", "nein", "falsch"), False)
)

Answer = bool | None


@dataclass(frozen=True)
class Labelled:
    name: str
    labels: Sequence[Answer]
    ids: Sequence[str] | None = None
    by_row: bool = False  # the ids are row numbers, which only other row numbers can match
    patients: Sequence[str] | None = None  # empty where unknown
    reports: Sequence[str] | None = None
    readers: Mapping[str, Sequence[Answer]] = field(default_factory=dict)
    answer_columns: Sequence[str] = ()  # which must never become features
    synthetic: bool = False

    def rows_for(self, table: Table, kept: Sequence[int]) -> Table:
        """The table's rows for these of ours: by id where both have one, and else by position."""
        if (key := first_of(table, [ROW] if self.by_row else ID_COLUMNS)) and self.ids and all(self.ids):
            by_id = {row.cells[key]: row for row in without_repeats(table, [key]).rows}
            if absent := sum(self.ids[place] not in by_id for place in kept):
                raise CoxaError(
                    f"{table.name} has no {key} for {absent:,} of the {len(kept):,} labelled reports."
                )
            return replace(table, rows=tuple(by_id[self.ids[place]] for place in kept))
        if len(table.rows) != len(self.labels):
            raise CoxaError(
                f"{table.name} has {len(table.rows):,} rows, but {self.name} has "
                f"{len(self.labels):,} labels; "
                "give both an id column, or the same reports in the same order."
            )
        return replace(table, rows=tuple(table.rows[place] for place in kept))


def holds(text: str, positive: str) -> bool:
    """Whole or as an item: "Cardiomegaly/mild;Opacity" holds "cardiomegaly", but "not due" no "due"."""
    return positive.strip().casefold() in (
        each.strip().casefold() for each in (text, *re.split("[;/|,]", text))
    )


def majority(answers: Sequence[Answer]) -> Answer:
    """None for a tie."""
    yes, no = answers.count(True), answers.count(False)
    return None if yes == no else yes > no
