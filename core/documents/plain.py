"""A document for a terminal, and for programs."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from core.documents.blocks import Cell, Document, Heading, Paragraph, Table
from core.documents.cells import shown_columns
from core.documents.stored import ESTIMATE_FIELDS
from domain.characters import on_one_line, repaired

WIDTH = 100
MAX_PADDING = 60  # one long comment must not widen every row


def to_text(document: Document) -> str:
    """Without the charts. A headline stays on one line, to be pasted."""
    parts = [_underlined(document.title, "=")]
    waiting = ""  # a heading over nothing but charts is left out with them
    for block in document.blocks:
        if isinstance(block, Heading):
            waiting = _underlined(block.text, "-") + "\n\n"
        elif isinstance(block, Paragraph | Table):
            parts.append(waiting + (_table(block) if isinstance(block, Table) else _paragraph(block)))
            waiting = ""
    return "\n\n".join(parts) + "\n"


def to_records(document: Document) -> Iterator[dict[str, Any]]:
    """One for each paragraph, row and table's note, unrounded. An Estimate is an object of its fields."""
    section = None
    for block in document.blocks:
        if isinstance(block, Heading):
            section = block.text
        elif isinstance(block, Paragraph):
            yield _prose(section, block.tone, block.text)
        elif isinstance(block, Table):
            keys = _keys(["table", *block.columns])
            for row in block.rows:
                yield dict(zip(keys, map(_json_value, (block.title, *row)), strict=True))
            if block.note:
                yield _prose(section, "note", f"{block.title}: {block.note}")


def _prose(section: str | None, tone: str, text: str) -> dict[str, Any]:
    return {"table": None, "section": _json_value(section), "tone": tone, "text": _json_value(text)}


def _underlined(text: str, mark: str) -> str:
    line = on_one_line(text)
    return f"{line}\n{mark * min(len(line), WIDTH)}"


def _wrapped(text: str) -> str:
    return textwrap.fill(on_one_line(text), WIDTH, break_long_words=False, break_on_hyphens=False)


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.tone == "headline":
        return on_one_line(paragraph.text)
    return _wrapped(f"Note: {paragraph.text}" if paragraph.tone == "warning" else paragraph.text)


def _table(table: Table) -> str:
    columns = []
    for column in shown_columns(table):
        texts = [on_one_line(text) for text in (column.name, *map(" ".join, column.cells))]
        width = min(max(map(len, texts)), MAX_PADDING)
        texts.insert(1, "-" * width)
        columns.append([text.rjust(width) if column.is_numeric else text.ljust(width) for text in texts])
    lines = ["  " + "  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    return "\n".join(filter(None, [on_one_line(table.title), *lines, _wrapped(table.note)]))


def _keys(columns: Sequence[str]) -> list[str]:
    keys: list[str] = []
    for column in columns:
        key = "_".join(re.findall(r"[^\W_]+", column.lower().replace("'", ""))) or "column"
        while key in keys:
            key += "_"
        keys.append(key)
    return keys


def _json_value(cell: Cell) -> Any:
    if isinstance(cell, float):
        return float(cell) if math.isfinite(cell) else None
    if cell is None or isinstance(cell, int | str):
        return repaired(cell) if isinstance(cell, str) else cell
    return {name: _json_value(getattr(cell, name)) for name in ESTIMATE_FIELDS}
