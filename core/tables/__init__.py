"""The one table reader: CSV, TSV, XLSX and JSON Lines, as people save them."""

from core.tables.date_columns import dates, has_date, shown_order
from core.tables.header import column_name
from core.tables.missing import is_missing
from core.tables.number_columns import is_numeric, numbers
from core.tables.reader import parse_table, read_table
from core.tables.table import Row, Table, without_repeats
from core.tables.time_columns import times

__all__ = [
    "Row",
    "Table",
    "column_name",
    "dates",
    "has_date",
    "is_missing",
    "is_numeric",
    "numbers",
    "parse_table",
    "read_table",
    "shown_order",
    "times",
    "without_repeats",
]
