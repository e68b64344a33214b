"""Other writers' summaries, from a table."""

from pathlib import Path

from core.reading.records import ID_COLUMNS, first_of
from core.tables import is_missing, read_table, without_repeats

SUMMARY_COLUMNS = ("summary", "lay_summary", "samenvatting", "target")


def summaries_in(path: Path, encoding: str | None) -> dict[str, str]:
    """By id."""
    table = read_table(path, encoding=encoding, expected={*ID_COLUMNS, *SUMMARY_COLUMNS})
    key, column = (first_of(table, names) or names[0] for names in (ID_COLUMNS, SUMMARY_COLUMNS))
    table.require(key, column)
    cells = (row.cells for row in without_repeats(table, [key]).rows)
    return {each[key]: each[column] for each in cells if not is_missing(each[column])}
