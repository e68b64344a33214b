"""The one exporter: CSV and XLSX that Excel opens as they were meant, and SPSS."""

from core.export.cells import Cell, Sheet, in_utc
from core.export.delimited import to_csv
from core.export.spss import spss_names, to_sav
from core.export.variables import Content, Level, Variable, free_name
from core.export.workbook import to_xlsx

__all__ = [
    "Cell",
    "Content",
    "Level",
    "Sheet",
    "Variable",
    "free_name",
    "in_utc",
    "spss_names",
    "to_csv",
    "to_sav",
    "to_xlsx",
]
