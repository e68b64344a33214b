"""Labels from a table, with the reports if it holds them."""

from pathlib import Path

from core.checking.labelled import (
    ANSWERS,
    KEY_COLUMNS,
    PATIENT_COLUMNS,
    Answer,
    Labelled,
    holds,
    is_key,
    majority,
)
from core.reading.records import REPORT_COLUMNS, first_of, report_texts
from core.tables import Table, column_name, is_missing, read_table, without_repeats
from core.tables.table import excerpt, line_error
from domain.checking import CheckSettings
from domain.errors import CoxaError


def labels_in(path: Path, settings: CheckSettings, encoding: str | None = None) -> Labelled:
    """Without a column of labels, the readers' majority decides."""
    readers = list(dict.fromkeys(map(column_name, settings.readers)))
    named = [column_name(settings.label)] if settings.label else []
    table = read_table(path, encoding=encoding, expected={*named, *readers, *KEY_COLUMNS, *REPORT_COLUMNS})
    if key := first_of(table, KEY_COLUMNS):
        table = without_repeats(table, [key])
    if not named and not readers:
        named = [_only_label(table)]
    answers = {column: _answers(table, column, settings.positive) for column in (*named, *readers)}
    by_reader = {column: answers[column] for column in readers}
    patient = first_of(table, PATIENT_COLUMNS)
    return Labelled(
        table.name,
        answers[named[0]] if named else list(map(majority, zip(*by_reader.values(), strict=True))),
        keys={each: _texts(table, each) for each in table.columns if is_key(each) and each not in answers},
        patients=_texts(table, patient) if patient else None,
        reports=report_texts(table) if set(REPORT_COLUMNS) & set(table.columns) else None,
        readers=by_reader,
        answer_columns=list(answers),
        synthetic=settings.synthetic,
    )


def _texts(table: Table, column: str) -> list[str]:
    return ["" if is_missing(row.cells[column]) else row.cells[column] for row in table.rows]


def _only_label(table: Table) -> str:
    def is_yes_or_no(column: str) -> bool:
        given = {text.casefold() for text in _texts(table, column)} - {""}
        return bool(given) and given <= ANSWERS.keys()

    found = ["label"] if "label" in table.columns else list(filter(is_yes_or_no, table.columns))
    if len(found) != 1:
        columns = excerpt(", ".join(found or table.columns), 300)
        raise CoxaError(f"Name the column of {table.name} that holds the label: {columns}.")
    return found[0]


def _answers(table: Table, column: str, positive: str | None) -> list[Answer]:
    table.require(column)
    texts = _texts(table, column)
    if positive:
        return [holds(text, positive) if text else None for text in texts]
    for row, text in zip(table.rows, texts, strict=True):
        if text and text.casefold() not in ANSWERS:
            cause = f"'{excerpt(text)}' in column {column} is neither yes nor no"
            raise line_error(
                table.name, row.line, f"{cause}; correct it, or say which value counts as positive"
            )
    return [ANSWERS.get(text.casefold()) for text in texts]
