"""Dates, with day-first or month-first decided by the whole column."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from core.tables.missing import is_missing_quantity
from core.tables.table import Row, Table, excerpt, line_error
from domain.dates import DateOrder
from domain.errors import CoxaError

_ORDER_WORDS = {DateOrder.DMY: "day-first", DateOrder.MDY: "month-first"}
_MAX_DATE_CHARACTERS = 80
# English, Dutch and German; strptime knows only the process's locale.
_MONTH_NAMES = (
    "january januari januar jänner",
    "february februari februar",
    "march maart mrt märz maerz mrz",
    "april",
    "may mei mai",
    "june juni",
    "july juli",
    "august augustus",
    "september",
    "october oktober",
    "november",
    "december dezember",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, None)
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|[a-z]+(?:dag|tag|woch))[a-z]*[., ]+)?"
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?"
_TIME = rf"(?:[t ,:]+{_CLOCK} ?(?:[ap]m|z|utc|gmt|ces?t|uur|uhr)? ?(?:[+-][\d:]{{2,5}})?)?"
_PART = r"(\d{1,4}|[a-zä]{3,9})(?:st|nd|rd|th)?"
_SEPARATED = re.compile(rf"{_WEEKDAY}{_PART}[-/., ]+{_PART}[-/., ]+(\d{{1,4}}){_TIME}")
_SAS = re.compile(rf"(\d\d?)([a-z]{{3}})(\d{{4}}|\d\d){_TIME}")
# DICOM's DA and DT (PS3.5, table 6.2-1).
_DICOM = re.compile(
    rf"((?:18|19|20)\d\d)(\d\d)(\d\d)(?:[t ]?\d{{4}}(?:\d\d(?:\.\d+)?)?(?:z|[+-]\d{{4}})?|{_TIME})"
)


def shown_order(table: Table, columns: Iterable[str]) -> DateOrder | None:
    """The order that the first telling date in any of the columns has."""
    cells = (row.cells[column] for column in columns for row in table.rows)
    return next(
        (next(iter(options)) for cell in dict.fromkeys(cells) if len(options := _readings(cell)) == 1), None
    )


def has_date(cell: str) -> bool:
    return bool(_readings(cell))


def dates(
    table: Table, column: str, *, order: DateOrder | None = None, in_doubt: DateOrder | None = None
) -> list[date | None]:
    """`in_doubt` is the order to take if the column itself shows none."""
    table.require(column)
    first_rows: dict[str, Row] = {}
    for row in table.rows:
        if not is_missing_quantity(row.cells[column]):
            first_rows.setdefault(row.cells[column], row)
    readings = {text: _readings(text) for text in first_rows}

    def problem(text: str, cause: str) -> CoxaError:
        return line_error(table.name, first_rows[text].line, f"'{excerpt(text)}' in column {column} {cause}")

    authority = "the date order given"
    for text, options in readings.items():
        if not options:
            raise problem(text, "is not a date; write it as YYYY-MM-DD")
        if order is None and len(options) == 1:
            (order,) = options
            authority = f"line {first_rows[text].line}"
        if order is not None and order not in options:
            raise problem(text, f"is not {_ORDER_WORDS[order]}, unlike {authority}; write it as YYYY-MM-DD")

    if (order := order or in_doubt) is None:
        for text, options in readings.items():
            if len(set(options.values())) > 1:
                raise problem(
                    text,
                    "is an ambiguous date, day-first or month-first; "
                    "give the date order (dmy or mdy), or write YYYY-MM-DD",
                )
    chosen = {text: options[order or DateOrder.DMY] for text, options in readings.items()}
    return [chosen.get(row.cells[column]) for row in table.rows]


def _readings(text: str) -> dict[DateOrder, date]:
    """The date under each order that gives one."""
    if len(text) > _MAX_DATE_CHARACTERS:
        return {}
    text = " ".join(text.lower().split())
    match = _DICOM.fullmatch(text) or _SEPARATED.fullmatch(text) or _SAS.fullmatch(text)
    if match is None:
        return {}
    first, second, third = match.groups()
    readings = {}
    for order in DateOrder:
        if first.isdigit() and len(first) == 4:
            year, month, day = first, second, third
        elif first.isalpha() or (order is DateOrder.MDY and second.isdigit()):
            month, day, year = first, second, third
        else:
            day, month, year = first, second, third
        with suppress(ValueError):
            readings[order] = date(_full_year(year), _MONTHS.get(month) or int(month), int(day))
    return readings


def _full_year(year: str) -> int:
    if len(year) == 4:
        return int(year)
    if len(year) != 2:
        raise ValueError(year)
    # Births and examinations lie in the past: 36 is 1936.
    this_year = date.today().year
    return this_year - (this_year - int(year)) % 100
