"""What each column of a table of answers stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from core.studies.results.outside.matrix import hold_the_same_kind, names_the_rows
from core.tables import Row, Table
from core.tables.table import excerpt
from domain.errors import CoxaError


def _with_ids(names: str) -> list[str]:
    endings = ("", "_id", "id", "_code", "_nr", "_no", "_number", "_name")
    return [name + ending for name in names.split() for ending in endings]


# The first name that a table has wins.
NAMES = {
    "rater": _with_ids(
        "rater reader participant annotator observer reviewer respondent coder judge user "
        "beoordelaar deelnemer lezer"
    ),
    "case": _with_ids("case casus unit subject image report exam patient item"),
    "patient": _with_ids("patient"),
    "item": _with_ids("item"),
    "arm": _with_ids("arm treatment modality condition source system model group conditie bron"),
    "question": _with_ids("question variable criterion measure vraag"),
    "truth": ["truth", "ground_truth", "gold_standard", "reference_standard", "true_label", "waarheid"],
    "seconds": ["seconds", "time_seconds", "time_s", "seconden"],
    **{
        name: [name]
        for name in ("role", "stratum", "finding", "synthetic", "simulated", "copied", "analysed")
    },
}
ANSWERS = ("answer", "response", "value", "rating", "score", "label", "antwoord")
SCORES = ("rating", "score", "confidence", "probability")
EXPECTED = frozenset([*(name for names in NAMES.values() for name in names), *ANSWERS, *SCORES])
OWN_EXTRAS = re.compile(
    r"position|session|revision|saved_at_utc|attention|text(_?\d+)?(_(arm|writer|version))?|(.*_)?themes"
)
USUAL_EXTRAS = re.compile(r"id|row|index|column_1|unnamed_0|timestamp|date|time|name|e_?mail(_address)?")
PROSE = re.compile("comment|remark|explanation|feedback|note|opmerking|toelichting")
MATRIX_ANSWER = "rating"


@dataclass(frozen=True)
class Layout:
    table: Table
    roles: Mapping[str, str]  # the column that has each role
    others: tuple[str, ...]
    matrix_raters: tuple[str, ...] = ()

    @property
    def is_own_export(self) -> bool:
        return _is_own_export(self.table)

    def first_of(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if name in self.others), None)


def lay_out(table: Table) -> Layout:
    if not table.rows:
        raise CoxaError(f"{table.name} has a header but no answers.")
    roles: dict[str, str] = {}
    for role, names in NAMES.items():
        # In Coxa's own exports, any other name is a question's key.
        usable = [role] if _is_own_export(table) else names
        if column := next(
            (name for name in usable if name in table.columns and name not in roles.values()), None
        ):
            roles[role] = column
    extras = [OWN_EXTRAS] if _is_own_export(table) else [OWN_EXTRAS, USUAL_EXTRAS]
    others = tuple(
        name
        for name in table.columns
        if name not in roles.values() and not any(extra.fullmatch(name) for extra in extras)
    )
    if "rater" not in roles:
        return _from_matrix(table, roles, tuple(name for name in others if not PROSE.search(name)))
    if "case" not in roles:
        if "id" not in table.columns:
            table.require("case")
        roles["case"] = "id"
    return Layout(table, roles, others)


def _is_own_export(table: Table) -> bool:
    return {"rater", "role", "case", "revision"} <= set(table.columns)


def _from_matrix(table: Table, roles: dict[str, str], others: tuple[str, ...]) -> Layout:
    """A row for each unit and a column for each rater, turned into a row for each rating."""
    if "case" not in roles and others and others[0] == table.columns[0] and names_the_rows(table, others):
        roles["case"], others = others[0], others[1:]
    if len(others) < 2 or set(others) & {*ANSWERS, *SCORES} or not hold_the_same_kind(table, others):
        raise CoxaError(
            f"{table.name} has no column 'rater' or 'reader', and is not a table with one column for each "
            f"rater; its columns are {excerpt(', '.join(table.columns), limit=300)}."
        )
    kept = tuple(roles.values())
    rows = tuple(
        Row(
            row.line,
            {"case": f"line {row.line}"}
            | {column: row.cells[column] for column in kept}
            | {"rater": rater, MATRIX_ANSWER: row.cells[rater]},
        )
        for row in table.rows
        for rater in others
    )
    melted = Table(table.name, tuple(rows[0].cells), rows, table.delimiter)
    return Layout(melted, {"case": "case", "rater": "rater"} | roles, (MATRIX_ANSWER,), others)
