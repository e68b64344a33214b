"""A column's cells as names, flags or answers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.studies.protocol import Ask, Value
from core.studies.results.outside.columns import PROSE
from core.tables import Row, Table, is_missing, is_numeric, numbers
from core.tables.table import excerpt, line_error
from domain.records import QuestionKind

YES_NO = dict.fromkeys(("1", "yes", "y", "true", "ja", "j", "waar"), True) | dict.fromkeys(
    ("0", "no", "n", "false", "nee", "onwaar"), False
)
TRUTHS = (
    YES_NO
    | dict.fromkeys(("positive", "pos", "fracture", "diseased", "abnormal", "present"), True)
    | dict.fromkeys(("negative", "neg", "no fracture", "none", "normal", "absent"), False)
)
MAX_OPTIONS, MAX_OPTION_LENGTH = 30, 60
MAX_MAGNITUDE = 1e15
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}")  # as a program writes 1 in a column with gaps
_EXCEL_GUARD = re.compile(r"^'(?=\s*[=+\-@])")  # what Coxa's CSV puts before text like a formula


def unguarded(cell: str) -> str:
    return _EXCEL_GUARD.sub("", cell)


def names(table: Table, column: str | None, *, required: bool = False) -> list[str]:
    """Spellings that differ only in capitals, spaces or a full stop are one name, the commonest."""
    if column is None:
        return [""] * len(table.rows)
    cells = [row.cells[column] for row in table.rows]
    spellings: dict[str, str] = {}
    name_of = {}
    for cell, _ in Counter(cells).most_common():
        name = whole[1] if (whole := _WHOLE_NUMBER.fullmatch(cell)) else unguarded(cell)
        name_of[cell] = spellings.setdefault(_folded(name), name)
    if required and "" in name_of:
        raise line_error(
            table.name, table.rows[cells.index("")].line, f"column {column} is empty; fill it in"
        )
    return [name_of[cell] for cell in cells]


def flags(table: Table, column: str | None, words: dict[str, bool] = YES_NO) -> list[bool | None]:
    texts = names(table, column)
    meanings = {text: words.get(text.casefold()) for text in set(texts)}
    unknown = {text for text, meaning in meanings.items() if meaning is None and not is_missing(text)}
    for row, text in zip(table.rows, texts, strict=True):
        if text in unknown:
            raise line_error(table.name, row.line, f"'{excerpt(text)}' in column {column} must be 1 or 0")
    return [meanings[text] for text in texts]


def quantities(table: Table, column: str) -> list[float | None]:
    values = numbers(table, column)
    for row, value in zip(table.rows, values, strict=True):
        if value and abs(value) > MAX_MAGNITUDE:
            raise line_error(
                table.name, row.line, f"the number in column {column} is too large to be an answer"
            )
    return values


def read_question(
    table: Table, column: str, key: str, *, kind: QuestionKind | None = None
) -> tuple[Ask, Sequence[Value | float | None]]:
    """The question that the column's answers imply. The `kind` settles what words in it are taken for."""
    texts = names(table, column)
    prose = [None if is_missing(row.cells[column]) else unguarded(row.cells[column]) for row in table.rows]
    if kind is QuestionKind.TEXT:
        return _ask(key, kind), prose
    given = Counter(text for text in texts if not is_missing(text))
    words = TRUTHS if kind is QuestionKind.YES_NO else YES_NO
    if all(text.casefold() in words for text in given) or (kind is QuestionKind.YES_NO and key == "call"):
        return _ask(key, QuestionKind.YES_NO), [
            None if flag is None else int(flag) for flag in flags(table, column, words)
        ]
    # A typing error among numbers must be refused, not turn the scale into a list of options.
    if kind is QuestionKind.NUMBER or 2 * _count_numbers(table, column, given) > given.total():
        return _ask(key, QuestionKind.NUMBER), quantities(table, column)
    is_choice = (
        len(given) <= MAX_OPTIONS
        and len(given) < given.total()
        and max(map(len, given)) <= MAX_OPTION_LENGTH
        and not PROSE.search(key)
    )
    if kind is QuestionKind.CHOICE or is_choice:
        return _ask(key, QuestionKind.CHOICE, sorted(given)), [
            text if text in given else None for text in texts
        ]
    return _ask(key, QuestionKind.TEXT), prose


def _folded(name: str) -> str:
    words = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return words.removesuffix(".") or words


def _count_numbers(table: Table, column: str, given: Counter[str]) -> int:
    return sum(
        count
        for text, count in given.items()
        if is_numeric(replace(table, rows=(Row(0, {column: text}),)), column)
    )


def _ask(key: str, kind: QuestionKind, options: Sequence[str] = ()) -> Ask:
    # Unchecked: the limits on a question that Coxa asks do not bind one that was asked elsewhere.
    named = {option: option for option in options}
    return Ask.model_construct(
        key=key, kind=kind, prompt=key, options=named, signed=kind is QuestionKind.NUMBER
    )
