"""Reports with their labels, from a table or a study, before any features are made."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from core.intake.columns import FIELDS
from core.reading.records import ID_COLUMNS, first_of
from core.studies.results.outside.values import TRUTHS
from core.tables import Table, without_repeats
from core.tables.table import line_error
from domain.errors import CoxaError

ROW = "row"
KEY_COLUMNS = (*ID_COLUMNS, ROW)
PATIENT_COLUMNS = FIELDS["patient_id"]
_ID_NAME = re.compile(r"(.+_)?(id|uid)|((study|studie|case|report|record|exam|volg)_?)?(nr|no|number|nummer)")
ANSWERS = (
    TRUTHS | {"1.0": True, "1,0": True, "wahr": True} | dict.fromkeys(("0.0", "0,0", "nein", "falsch"), False)
)

type Answer = bool | None


@dataclass(frozen=True)
class Labelled:
    name: str
    labels: Sequence[Answer]
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column; empty where unknown
    patients: Sequence[str] | None = None  # empty where unknown
    reports: Sequence[str] | None = None
    readers: Mapping[str, Sequence[Answer]] = field(default_factory=dict)
    answer_columns: Sequence[str] = ()  # which must never become features
    synthetic: bool = False

    def rows_for(self, table: Table, kept: Sequence[int]) -> Table:
        """The table's rows for these of ours: by a key that both have, and else by position."""
        shared = self._shared_keys(table)
        for key, ours in shared:
            ids = [ours[place] for place in kept]
            if all(ids) and len(set(ids)) == len(ids):
                by_id = {row.cells[key]: row for row in without_repeats(table, [key]).rows}
                if absent := sum(each not in by_id for each in ids):
                    raise CoxaError(
                        f"{table.name} has no {key} for {absent:,} of the {len(kept):,} labelled reports."
                    )
                return replace(table, rows=tuple(by_id[each] for each in ids))
        if len(table.rows) != len(self.labels):
            raise CoxaError(
                f"{table.name} has {len(table.rows):,} rows, but {self.name} has "
                f"{len(self.labels):,} labels; "
                "give both an id column, or the same reports in the same order."
            )
        for key, ours in shared:
            for row, id_ in zip(table.rows, ours, strict=True):
                if id_ and id_ != row.cells[key]:
                    cause = f"its {key} differs from that in {self.name}"
                    raise line_error(table.name, row.line, f"{cause}; give each report its own id in both")
        return replace(table, rows=tuple(table.rows[place] for place in kept))

    def _shared_keys(self, table: Table) -> list[tuple[str, Sequence[str]]]:
        """Its column and our values, the surest first. A report's id may have another name there."""
        names = {key: key for key in self.keys if key in table.columns}
        ours, theirs = (
            next((key for key in ID_COLUMNS if key in self.keys), None),
            first_of(table, ID_COLUMNS),
        )
        if ours and theirs and names.keys().isdisjoint(ID_COLUMNS):
            names[theirs] = ours
        ranked = sorted(names, key=lambda key: (key not in ID_COLUMNS, key == ROW))
        return [(key, self.keys[names[key]]) for key in ranked]


def is_key(column: str) -> bool:
    """Whether its name says that it tells reports or patients apart."""
    return column in (*KEY_COLUMNS, *PATIENT_COLUMNS) or bool(_ID_NAME.fullmatch(column))


def holds(text: str, positive: str) -> bool:
    """Whole or as an item: "Cardiomegaly/mild;Opacity" holds "cardiomegaly", but "not due" no "due"."""
    return positive.strip().casefold() in (
        each.strip().casefold() for each in (text, *re.split("[;/|,]", text))
    )


def majority(answers: Sequence[Answer]) -> Answer:
    """None for a tie."""
    yes, no = answers.count(True), answers.count(False)
    return None if yes == no else yes > no
