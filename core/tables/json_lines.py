"""JSON Lines: one object a row."""

import io
import json

from core.tables.header import check_size, checked_row, clean_cell, name_columns
from core.tables.table import Table, excerpt, line_error
from domain.errors import CoxaError


def read_json_lines(name: str, text: str) -> Table:
    # Not str.splitlines, which also breaks at separators that JSON allows inside a string.
    objects = {
        line: _cells(name, line, source)
        for line, source in enumerate(io.StringIO(text, newline=None), start=1)
        if source.strip()
    }
    columns = tuple(dict.fromkeys(column for cells in objects.values() for column in cells))
    if not columns:
        raise CoxaError(f"{name} is empty.")
    check_size(name, rows=len(objects), columns=len(columns))
    rows = tuple(
        checked_row(name, line, {column: cells.get(column, "") for column in columns})
        for line, cells in objects.items()
        if any(cells.values())
    )
    return Table(name, columns, rows)


def _cells(name: str, line: int, source: str) -> dict[str, str]:
    def without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
        fields: dict[str, object] = {}
        for key, value in pairs:
            if key in fields:
                raise line_error(
                    name, line, f"two fields have the duplicate name '{excerpt(key)}'; rename one"
                )
            fields[key] = value
        return fields

    try:
        fields = json.loads(
            source.strip().lstrip("\ufeff"), object_pairs_hook=without_duplicates, strict=False
        )
    except (ValueError, RecursionError) as error:
        raise line_error(name, line, "this is not valid JSON; write one whole object on each line") from error
    if not isinstance(fields, dict):
        raise line_error(name, line, "this is not a JSON object; write one object on each line")
    columns = name_columns(name, line, dict(enumerate(fields)))
    return dict(zip(columns.values(), map(_as_text, fields.values()), strict=True))


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        # pandas writes whole numbers as 84.0 once their column has a gap.
        return repr(value).removesuffix(".0")
    return clean_cell(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
