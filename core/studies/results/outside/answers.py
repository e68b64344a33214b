"""A table's questions, and its rows gathered into ratings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.studies.protocol import Ask, Value
from core.studies.record import ItemRecord, Rater, Rating
from core.studies.results.outside.columns import ANSWERS, CALLS, Layout
from core.studies.results.outside.missing_codes import refuse_missing_codes
from core.studies.results.outside.values import names, quantities, read_question, unguarded
from core.tables import column_name
from core.tables.table import line_error
from domain.errors import CoxaError
from domain.records import QuestionKind

MAX_QUESTIONS = 200


@dataclass(frozen=True)
class Answers:
    ask: Ask
    column: str
    rows: Sequence[int]
    values: Sequence[Value | float | None]

    def themes_column(self, layout: Layout) -> str | None:
        return next((name for name in (f"{self.ask.key}_themes", "themes") if name in layout.header), None)


def read_questions(layout: Layout, score: str | None, *, is_crossover: bool) -> list[Answers]:
    """With a `score`, that column and the call alone. A question that nobody answered is left out."""
    table = layout.table
    kinds = dict.fromkeys(CALLS if is_crossover and not layout.is_own_export else (), QuestionKind.YES_NO)
    kinds |= {score: QuestionKind.NUMBER} if score else {}
    places = list(_places(layout, score))
    if len(places) > MAX_QUESTIONS:
        raise CoxaError(
            f"{table.name} has {len(places):,} questions, and Coxa analyses {MAX_QUESTIONS} at most."
        )
    found = []
    for key, column, rows in places:
        part = replace(table, rows=tuple(table.rows[row] for row in rows))
        is_coded = f"{key}_themes" in table.columns or any(row.cells.get("themes") for row in part.rows)
        kind = kinds.get(key, QuestionKind.CHOICE if layout.matrix_raters else None)
        ask, values = read_question(part, column, key, kind=QuestionKind.TEXT if is_coded else kind)
        if score and key != score and ask.kind is not QuestionKind.YES_NO:
            continue
        if ask.kind is QuestionKind.NUMBER and not layout.is_own_export:
            refuse_missing_codes(part, column, [None if value is None else float(value) for value in values])
        if any(value is not None for value in values):
            found.append(Answers(ask, column, rows, values))
    if not found:
        raise CoxaError(
            f"{table.name} has no answers: it needs a column for each question, or question and answer."
        )
    return found


def gather(layout: Layout, items: Sequence[ItemRecord], questions: Sequence[Answers]) -> list[Rating]:
    table = layout.table
    codes = names(table, layout.roles["rater"], required=True)
    raters = {code: Rater(code, finished=True) for code in set(codes)}
    times = _times(layout) if "seconds" in layout.roles else [None] * len(codes)
    keys = [(code, id(item)) for code, item in zip(codes, items, strict=True)]
    first_rows: dict[tuple[str, int], int] = {}
    answers: dict[tuple[str, int], dict[str, Value | float]] = defaultdict(dict)
    themes: dict[tuple[str, int], dict[str, list[str]]] = defaultdict(dict)
    for question in questions:
        name = question.ask.key
        coded = question.themes_column(layout)
        for row, value in zip(question.rows, question.values, strict=True):
            if value is None:
                continue
            first_rows.setdefault(keys[row], row)
            if answers[keys[row]].setdefault(name, value) != value:
                raise _conflict(layout, question, keys, row)
            if coded and (cell := table.rows[row].cells.get(coded)):
                themes[keys[row]][name] = _themes(cell)
    return [
        Rating(raters[key[0]], items[row], answers[key], seconds=times[row], themes=themes.get(key, {}))
        for key, row in first_rows.items()
    ]


def _times(layout: Layout) -> list[float | None]:
    table, column = layout.table, layout.roles["seconds"]
    times = quantities(table, column)
    for row, time in zip(table.rows, times, strict=True):
        if time and time < 0:
            raise line_error(table.name, row.line, f"the time in column {column} is negative; leave it empty")
    return times


def _themes(cell: str) -> list[str]:
    quoted_or_bare = re.findall(r'"((?:[^"]|"")*)"|([^;\s][^;]*)', unguarded(cell))
    return [quoted.replace('""', '"') or bare.strip() for quoted, bare in quoted_or_bare]


def _places(layout: Layout, score: str | None) -> Iterator[tuple[str, str, Sequence[int]]]:
    """Each question's key, and the column and rows that hold its answers."""
    table = layout.table
    if score or "question" not in layout.roles:
        wanted = [name for name in layout.others if not score or name == score or name in CALLS]
        yield from ((column, column, range(len(table.rows))) for column in wanted)
        return
    column = layout.first_of(ANSWERS) or (layout.others[0] if len(layout.others) == 1 else "answer")
    table.require(column)
    asked = names(table, layout.roles["question"], required=True)
    keys = {name: column_name(name) or name for name in set(asked)}
    rows: dict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(asked):
        rows[keys[name]].append(row)
    yield from ((key, column, found) for key, found in rows.items())


def _conflict(layout: Layout, question: Answers, keys: Sequence[tuple[str, int]], row: int) -> CoxaError:
    given = zip(question.rows, question.values, strict=True)
    first = next(other for other, value in given if keys[other] == keys[row] and value is not None)
    table = layout.table
    return CoxaError(
        f"{table.name}, lines {table.rows[first].line} and {table.rows[row].line}: one rater gives two "
        f"different answers to '{question.ask.key}' for the same case; remove one, or tell them apart in a "
        "column 'arm' or 'item'."
    )
