"""Times of day, alone or after a date."""

import re
from datetime import time, timedelta, timezone

from core.tables.date_columns import has_date
from core.tables.missing import is_missing_quantity
from core.tables.table import Table, excerpt, line_error

_MAX_TIME_CHARACTERS = 80
_ZONE = r" ?(?P<half>[ap]m)? ?(?P<utc>z|utc|gmt)?(?:ces?t|uur|uhr|u|h)? ?(?P<offset>[+-]\d\d(?::?\d\d)?)?"
_CLOCK = rf"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?{_ZONE}"
_DAY_NUMBER = re.compile(r"[34]\d{4}([.,]\d+)?")  # a spreadsheet's 43904.4 is not 4:39:04
_PATTERNS = (
    re.compile(rf"(?:(?P<day>.{{6,}}?)[t ,:]+)?{_CLOCK}"),
    # DICOM's TM and DT. Spreadsheets drop the leading zero of a time.
    re.compile(
        rf"(?:(?P<day>\d{{8}})[t ]?)?(?P<hour>\d\d?)(?P<minute>\d\d)(?P<second>\d\d)(?:\.\d+)?{_ZONE}"
    ),
    re.compile(rf"(?:(?P<day>\d{{8}})[t ]?)?(?P<hour>\d\d?)(?P<minute>\d\d)(?P<second>){_ZONE}"),
)


def times(table: Table, column: str) -> list[time | None]:
    """None for a date alone. So too for a column of midnights, which is how databases write dates."""
    table.require(column)
    filled = [row.cells[column] for row in table.rows if not is_missing_quantity(row.cells[column])]
    are_day_numbers = all(map(_DAY_NUMBER.fullmatch, filled))
    found: dict[str, time | None] = {}
    for row in table.rows:
        if (cell := row.cells[column]) not in found:
            found[cell] = None if are_day_numbers else _time(cell)
            if found[cell] is None and not (is_missing_quantity(cell) or has_date(cell)):
                cause = f"'{excerpt(cell)}' in column {column} is not a time; write it as YYYY-MM-DD HH:MM"
                raise line_error(table.name, row.line, cause)
    if not any(clock and (clock.hour or clock.minute or clock.second) for clock in found.values()):
        return [None] * len(table.rows)
    return [found[row.cells[column]] for row in table.rows]


def _time(cell: str) -> time | None:
    text = " ".join(cell[:_MAX_TIME_CHARACTERS].lower().split())
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _PATTERNS)), None)
    # 14.03.20 is a day, and in "14 March 2020" the year is no time.
    if match is None or (not has_date(match["day"]) if match["day"] else has_date(text) and "." in text):
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    try:
        return time(hour, int(match["minute"]), int(match["second"] or 0), tzinfo=_zone(match))
    except ValueError:
        return None


def _zone(match: re.Match[str]) -> timezone | None:
    if not (offset := (match["offset"] or "").replace(":", "")):
        return timezone(timedelta()) if match["utc"] else None
    return timezone(int(f"{offset[0]}1") * timedelta(hours=int(offset[1:3]), minutes=int(offset[3:] or 0)))
