"""How a table was read, so that its owner can see a column that was mistaken."""

from collections.abc import Iterator, Sequence

from core.studies.protocol import Design, Protocol
from core.studies.record import ColumnReading
from core.studies.results.outside.answers import Answers
from core.studies.results.outside.columns import Layout
from core.studies.results.outside.values import names
from core.tables.table import excerpt
from domain.records import QuestionKind
from domain.wording import counted


def account(
    layout: Layout, protocol: Protocol, questions: Sequence[Answers], arms: Sequence[str]
) -> list[ColumnReading]:
    readings = [
        *_roles(layout, protocol, arms),
        *(ColumnReading(column, "one rater's answers") for column in layout.matrix_raters),
        *(_question(layout, protocol, each) for each in questions),
    ]
    used = {each.column for each in readings} | {each.themes_column(layout) for each in questions}
    unused = [column for column in layout.header if column not in used]
    return readings + ([ColumnReading(", ".join(unused), "not used")] if unused else [])


def _roles(layout: Layout, protocol: Protocol, arms: Sequence[str]) -> Iterator[ColumnReading]:
    for role, column in layout.roles.items():
        values = set(names(layout.table, column)) - {""}
        if column not in layout.header or not values:
            continue
        if role == "arm" and arms:
            yield ColumnReading(
                column, role, excerpt(", ".join([f"{arms[0]} (reference)", *arms[1:]]), limit=300)
            )
        elif role != "truth":
            yield ColumnReading(column, role, counted(len(values), "value"))
        elif protocol.design is Design.CROSSOVER:
            yield ColumnReading(column, "truth, which makes this an ROC study")


def _question(layout: Layout, protocol: Protocol, question: Answers) -> ColumnReading:
    ask, given = question.ask, [value for value in question.values if value is not None]
    uses = {}
    if protocol.design is Design.CROSSOVER:
        uses = {
            "score for the AUC": ask.key == protocol.analysis.primary,
            "call for sensitivity and specificity": ask is protocol.first_of(QuestionKind.YES_NO),
        }
    role = " and ".join(use for use, applies in uses.items() if applies) or "question"
    if ask.kind is QuestionKind.NUMBER:
        values = f"{min(map(float, given)):g} to {max(map(float, given)):g}"
    else:
        values = counted(len(ask.options), "option") if ask.options else ask.kind.replace("_", "/")
    return ColumnReading(
        "" if layout.matrix_raters else question.column,
        f"{role} '{ask.key}'" if ask.key != question.column or layout.matrix_raters else role,
        f"{values}; {counted(len(given), 'answer')}",
    )
