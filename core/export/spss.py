"""SPSS system files, with variable labels, value labels and measurement levels."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from core.export.cells import Cell, as_text, continued, in_utc, pieces
from core.export.variables import Content, Variable, free_name
from domain.characters import repaired

_RESERVED = frozenset({"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"})
# In bytes of UTF-8. Left to itself, the library cuts a label in the middle of a character.
_MAX_TEXT, _MAX_FILE_LABEL, _MAX_VARIABLE_LABEL, _MAX_VALUE_LABEL = 32_767, 64, 255, 120
_FORMATS = {Content.INTEGER: "F8.0", Content.DECIMAL: "F10.2", Content.MOMENT: "DATETIME20"}
_DTYPES = {Content.TEXT: object, Content.MOMENT: "datetime64[us]"}
_Filled = tuple[Variable, Sequence[Cell]]


def spss_names(variables: Sequence[Variable]) -> dict[str, str]:
    """Each variable's name in the file: its own, unless that is a word of SPSS's syntax."""
    names = [variable.name for variable in variables]
    return {name: free_name(name, names) if name in _RESERVED else name for name in names}


def to_sav(title: str, variables: Sequence[Variable], rows: Sequence[Sequence[Cell]]) -> bytes:
    """The names must be distinct, of at most 50 small letters, digits and _, and start with a letter."""
    import pandas as pd
    import pyreadstat

    columns = list(_stored(variables, rows))
    stored = [variable for variable, _ in columns]
    frame = pd.DataFrame(
        {each.name: pd.Series(cells, dtype=_DTYPES.get(each.content, float)) for each, cells in columns}
    )
    # The library writes only to a path. This folder is its owner's alone, and goes even on a failure.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.sav")
        pyreadstat.write_sav(
            frame,
            path,
            file_label=_label(title, _MAX_FILE_LABEL),
            column_labels=[_label(each.meaning, _MAX_VARIABLE_LABEL) for each in stored],
            variable_value_labels={each.name: _value_labels(each) for each in stored},
            variable_measure={each.name: each.level.value for each in stored},
            variable_format={
                each.name: _FORMATS[each.content] for each in stored if each.content in _FORMATS
            },
            row_compress=True,  # every text is padded to the longest in its column
        )
        return path.read_bytes()


def _stored(variables: Sequence[Variable], rows: Sequence[Sequence[Cell]]) -> Iterator[_Filled]:
    names = spss_names(variables)
    taken = set(names.values())
    for variable, *cells in zip(variables, *rows, strict=True):
        yield from _as_stored(replace(variable, name=names[variable.name]), cells, taken)


def _as_stored(variable: Variable, cells: Sequence[Cell], taken: set[str]) -> Iterator[_Filled]:
    if variable.content is Content.CATEGORY:
        # Many of SPSS's tests group by numbers only.
        codes = variable.codes(cells)
        labels: dict[Cell, str] = {code: variable.labels.get(word, str(word)) for word, code in codes.items()}
        yield replace(variable, content=Content.INTEGER, labels=labels), [codes.get(cell) for cell in cells]
    elif variable.content is Content.TEXT:
        first, *added = continued(cells, _MAX_TEXT, "utf-8")
        yield variable, list(map(as_text, first))
        for part, more in enumerate(added, 2):
            name = free_name(f"{variable.name}_part{part}", taken)
            yield Variable(name, f"Part {part} of {variable.name}"), list(map(as_text, more))
    else:
        yield variable, [in_utc(cell) if isinstance(cell, datetime) else cell for cell in cells]


def _value_labels(variable: Variable) -> dict[float | int, str]:
    numbers = {value: label for value, label in variable.labels.items() if isinstance(value, int | float)}
    return {value: _label(label, _MAX_VALUE_LABEL) for value, label in numbers.items()}


def _label(text: str, size: int) -> str:
    line = " ".join(repaired(text).split())
    return line if len(line.encode()) <= size else pieces(line, size - 3, "utf-8")[0] + "..."
