"""A study's tables: which columns each has, and what is one row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from core.export import Cell, Content, Sheet, Variable
from core.studies.exports.answers import THEMES, AnswerColumns, answer_columns, listed
from core.studies.exports.columns import (
    Column,
    item_columns,
    rater_columns,
    rating_columns,
    simulated_column,
    text_columns,
)
from core.studies.record import Rating, StudyRecord

SIMULATED = "SIMULATED ANSWERS"
_BEFORE = (
    "rater",
    "role",
    "case",
    "patient",
    "item",
    "arm",
    "stratum",
    "finding",
    "truth",
    "position",
    "session",
)
_AFTER = ("seconds", "revision", "saved_at_utc", "analysed", "copied", "synthetic", "simulated")


@dataclass(frozen=True)
class Table:
    name: str
    variables: Sequence[Variable]
    rows: Callable[[], list[list[Cell]]]  # on demand, since the codebook needs none

    def sheet(self) -> Sheet:
        return Sheet(self.name, [variable.name for variable in self.variables], self.rows())


def table_of[Row](name: str, columns: Sequence[Column[Row]], things: Iterable[Row]) -> Table:
    variables = [column.variable for column in columns]
    return Table(name, variables, lambda: [_cells(columns, thing) for thing in things])


def data_tables(record: StudyRecord) -> list[Table]:
    answers, simulated = _answers(record), simulated_column(record)
    raters = [*rater_columns(record).values(), *answers.background, *answers.feedback, simulated]
    items = [*item_columns(record).values(), *text_columns(record), simulated]
    return [
        _long(record),
        table_of("wide", _wide_columns(record), record.ratings),
        table_of("raters", raters, record.raters),
        table_of("items", items, record.items),
    ]


def spss_table(record: StudyRecord) -> Table:
    """The wide table with each rater's background, because an SPSS file holds one table."""
    background: list[Column[Rating]] = [each.of(attrgetter("rater")) for each in _answers(record).background]
    return table_of("wide", [*_wide_columns(record), *background], record.ratings)


def _own_columns(record: StudyRecord) -> dict[str, Column[Rating]]:
    return {
        **{name: column.of(attrgetter("rater")) for name, column in rater_columns(record).items()},
        **{name: column.of(attrgetter("item")) for name, column in item_columns(record).items()},
        **rating_columns(),
        "simulated": simulated_column(record),
    }


def _answers(record: StudyRecord) -> AnswerColumns:
    return answer_columns(record.protocol, _own_columns(record))


def _around_answers(record: StudyRecord) -> tuple[list[Column[Rating]], list[Column[Rating]]]:
    own = _own_columns(record)
    return [own[name] for name in _BEFORE], [own[name] for name in _AFTER]


def _wide_columns(record: StudyRecord) -> list[Column[Rating]]:
    before, after = _around_answers(record)
    return [*before, *_answers(record).questions, *after]


def _long(record: StudyRecord) -> Table:
    before, after = _around_answers(record)
    prompts: dict[Cell, str] = {ask.key: ask.prompt for ask in record.protocol.questions}
    variables = [
        *(column.variable for column in before),
        Variable(
            "question", "The question's key; a skipped question has no row", Content.CATEGORY, labels=prompts
        ),
        Variable("answer", "The answer, a number or text, as in the question's column of the wide table"),
        Variable("themes", f"The themes coded in a text answer, {THEMES}"),
        *(column.variable for column in after),
    ]

    def rows_of(rating: Rating) -> Iterator[list[Cell]]:
        first, last = _cells(before, rating), _cells(after, rating)
        for key in (ask.key for ask in record.protocol.questions if ask.key in rating.answers):
            yield [*first, key, rating.answers[key], listed(rating.themes.get(key, ())), *last]

    return Table("long", variables, lambda: [row for rating in record.ratings for row in rows_of(rating)])


def _cells[Row](columns: Sequence[Column[Row]], thing: Row) -> list[Cell]:
    return [column.read(thing) for column in columns]
