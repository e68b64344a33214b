"""What each column of a table of answers stands for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.studies.results.outside.matrix import hold_the_same_kind, looks_like_answers, names_the_rows, texts
from core.tables import Row, Table, is_numeric
from core.tables.table import excerpt
from domain.errors import CoxaError


def _with_ids(names: str) -> list[str]:
    endings = ("", "_id", "id", "_code", "_nr", "_no", "_number", "_name")
    return [name + ending for name in names.split() for ending in endings]


# These can also head one rater's column of answers.
PROFESSIONS = (
    "student radiologist expert clinician physician doctor surgeon resident specialist radiographer nurse "
    "radioloog arts"
)
# In the order of preference.
NAMES = {
    "rater": _with_ids(
        "rater reader participant annotator observer reviewer respondent coder judge user "
        f"evaluator assessor grader scorer labeler labeller worker beoordelaar deelnemer lezer {PROFESSIONS}"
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
CALLS = (
    *("call", "decision", "diagnosis", "verdict", "fracture", "positive", "detected", "binary"),
    *("answer", "response", "label", "diagnose", "fractuur"),
)
PLAIN_NAMES = ("case", "arm", "treatment")  # which mean their role, whatever else the table has
EXPECTED = frozenset([*(name for names in NAMES.values() for name in names), *ANSWERS, *SCORES])
OWN_EXTRAS = re.compile(
    r"position|session|revision|saved_at_utc|attention|text(_?\d+)?(_(arm|writer|version))?|(.*_)?themes"
)
USUAL_EXTRAS = re.compile(r"id|row|index|column_1|unnamed_0|timestamp|date|time|name|e_?mail(_address)?")
QUESTIONS_IF_NUMERIC = ("attention", "time", "text", "name")
PROSE = re.compile("comment|remark|explanation|feedback|note|opmerking|toelichting")
MATRIX_ANSWER = "rating"


@dataclass(frozen=True)
class Layout:
    table: Table
    roles: Mapping[str, str]  # the column that has each role
    others: tuple[str, ...]
    header: tuple[str, ...]  # as in the file
    matrix_raters: tuple[str, ...] = ()

    @property
    def is_own_export(self) -> bool:
        return _is_own_export(self.table)

    def first_of(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if name in self.others), None)


def lay_out(table: Table) -> Layout:
    if not table.rows:
        raise CoxaError(f"{table.name} has a header but no answers.")
    roles = _roles(table)
    extras = [OWN_EXTRAS] if _is_own_export(table) else [OWN_EXTRAS, USUAL_EXTRAS]
    free = [name for name in table.columns if name not in roles.values()]
    others = tuple(name for name in free if not any(extra.fullmatch(name) for extra in extras))
    if _heads_a_raters_column(table, roles, others):
        column = roles.pop("rater")
        others = tuple(name for name in table.columns if name in (column, *others))
    if "rater" not in roles:
        return _from_matrix(table, roles, tuple(name for name in others if not PROSE.search(name)))
    if "case" not in roles:
        if "id" not in table.columns:
            table.require("case")
        roles["case"] = "id"
    if not _is_own_export(table):
        others = tuple(name for name in free if _may_be_a_question(table, name, others))
        if _items_are_questions(table, roles, others):
            roles["question"] = roles.pop("item")
    return Layout(table, roles, others, tuple(table.columns))


def _roles(table: Table) -> dict[str, str]:
    roles: dict[str, str] = {}
    for role, names in NAMES.items():
        # In Coxa's own exports, any other name is a question's key.
        usable = [role] if _is_own_export(table) else names
        found = [name for name in usable if name in table.columns and name not in roles.values()]
        if role in ("case", "arm") and found and found[0] not in PLAIN_NAMES:
            found = [name for name in found if len(texts(table, name)) > 1] or found
            if role == "arm":
                _refuse_rival_arms(table, found)
        if found:
            roles[role] = found[0]
    return roles


def _refuse_rival_arms(table: Table, columns: Sequence[str]) -> None:
    """A group beside an arm is taken to describe the raters."""
    for rival in (name for name in columns[1:] if not name.startswith("group")):
        if _combinations(table, columns[0], rival) > min(
            _combinations(table, name) for name in (columns[0], rival)
        ):
            raise CoxaError(
                f"In {table.name}, either of the columns {columns[0]} and {rival} could be what is compared; "
                "call the right one 'arm'."
            )


def _combinations(table: Table, *columns: str) -> int:
    return len({tuple(row.cells[column] for column in columns) for row in table.rows})


def _heads_a_raters_column(table: Table, roles: Mapping[str, str], others: Sequence[str]) -> bool:
    column, professions = roles.get("rater", ""), PROFESSIONS.split()
    if column not in professions or roles.keys() & {"arm", "question"} or set(others) & {*ANSWERS, *SCORES}:
        return False
    cases_repeat = "case" in roles and _combinations(table, roles["case"]) < len(table.rows)
    if cases_repeat or not looks_like_answers(table, column, others):
        return False
    if set(others).isdisjoint(professions):
        raise CoxaError(
            f"In {table.name}, column {column} could name the raters or hold one rater's answers; call it "
            f"'rater' for the first, or '{column}_1' for the second."
        )
    return True


def _may_be_a_question(table: Table, column: str, others: Sequence[str]) -> bool:
    if column in NAMES["arm"] and len(texts(table, column)) < 2:
        return False
    return column in others or (column in QUESTIONS_IF_NUMERIC and is_numeric(table, column))


def _items_are_questions(table: Table, roles: Mapping[str, str], others: Sequence[str]) -> bool:
    """As in a questionnaire: one column of answers, and several items a case that return in other cases."""
    if "item" not in roles or "question" in roles or not (len(others) == 1 or set(others) & set(ANSWERS)):
        return False
    item, shown = roles["item"], [roles[role] for role in ("case", "arm") if role in roles]
    several_a_case = _combinations(table, item, *shown) > _combinations(table, *shown)
    return several_a_case and _combinations(table, item, roles["case"]) > _combinations(table, item)


def _is_own_export(table: Table) -> bool:
    return {"rater", "role", "case", "revision"} <= set(table.columns)


def _from_matrix(table: Table, roles: dict[str, str], others: tuple[str, ...]) -> Layout:
    """A row for each unit and a column for each rater, turned into a row for each rating."""
    if "arm" in roles:
        raise CoxaError(
            f"{table.name} has arms in column {roles['arm']} but no column 'rater' or 'reader'; give that "
            f"name to the one that says who answered, among {excerpt(', '.join(table.columns), limit=300)}."
        )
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
    return Layout(
        melted, {"case": "case", "rater": "rater"} | roles, (MATRIX_ANSWER,), tuple(table.columns), others
    )
