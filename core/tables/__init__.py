"""The one table reader: CSV, TSV, XLSX and JSON Lines, as people save them."""

from core.tables.date_columns import dates
from core.tables.header import column_name
from core.tables.missing import is_missing
from core.tables.number_columns import is_numeric, numbers
from core.tables.reader import read_table
from core.tables.table import Row, Table, without_repeats

__all__ = [
    "Row",
    "Table",
    "column_name",
    "dates",
    "is_missing",
    "is_numeric",
    "numbers",
    "read_table",
    "without_repeats",
]
