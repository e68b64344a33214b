"""Numbers such as -99 that stand for no answer."""

import re
from collections.abc import Sequence

from core.tables import Table
from core.tables.table import line_error

_USUAL_CODE = re.compile(r"-1|-?9|-?(9+[789]|8{2,}|7{2,})")
FAR = 5  # times the largest other answer
SHORT_SCALE, ENOUGH_TO_SHOW_A_SCALE = 5, 10


def refuse_missing_codes(table: Table, column: str, values: Sequence[float | None]) -> None:
    given = {value for value in values if value is not None}
    codes = {value for value in given if _USUAL_CODE.fullmatch(f"{value:g}")}
    others = [value for value in values if value is not None and value not in codes]
    if not others:
        return
    low, high = min(others), max(others)
    stray = {code for code in codes if _is_off_the_scale(code, low, high, len(others))}
    for row, value in zip(table.rows, values, strict=True):
        if value in stray:
            raise line_error(
                table.name,
                row.line,
                f"{value:g} in column {column} looks like a code for a missing answer, as the others run "
                f"from {low:g} to {high:g}; leave such cells empty",
            )


def _is_off_the_scale(code: float, low: float, high: float, answers: int) -> bool:
    if code == -1:
        return low >= 1 and answers >= ENOUGH_TO_SHOW_A_SCALE
    if code == 9:
        return low >= 0 and high <= SHORT_SCALE and answers >= ENOUGH_TO_SHOW_A_SCALE
    return code < 0 <= low or abs(code) >= FAR * max(-low, high)
