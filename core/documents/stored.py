"""A document as JSON and back, for results that take too long to work out again."""

import json
from dataclasses import dataclass
from typing import Any

from core.documents.blocks import Block, Cell, Chart, Document, Heading, Paragraph, PValue, Table

ESTIMATE_FIELDS = ("n", "value", "low", "high", "reason")


@dataclass(frozen=True)
class _Estimate:
    n: int
    value: float | None
    low: float | None
    high: float | None
    reason: str | None


def dump_document(document: Document) -> bytes:
    return json.dumps({"title": document.title, "blocks": list(map(_dumped, document.blocks))}).encode()


def load_document(stored: bytes) -> Document:
    content = json.loads(stored)
    return Document(content["title"], [_loaded(**block) for block in content["blocks"]])


def _dumped(block: Block) -> dict[str, Any]:
    fields = {"kind": type(block).__name__, **vars(block)}
    if isinstance(block, Chart):
        fields["draw"] = block.draw()
    if isinstance(block, Table):
        fields["rows"] = [list(map(_dumped_cell, row)) for row in block.rows]
    return fields


def _dumped_cell(cell: Cell) -> Any:
    if isinstance(cell, PValue):
        return {"p": cell}
    if cell is None or isinstance(cell, str | int | float):
        return cell
    return {name: getattr(cell, name) for name in ESTIMATE_FIELDS}


def _loaded(kind: str, **fields: Any) -> Block:
    if kind == Chart.__name__:
        return Chart(fields["title"], lambda: fields["draw"], fields["note"])
    if kind == Table.__name__:
        fields["rows"] = [list(map(_loaded_cell, row)) for row in fields["rows"]]
        return Table(**fields)
    return Heading(**fields) if kind == Heading.__name__ else Paragraph(**fields)


def _loaded_cell(cell: Any) -> Any:
    if not isinstance(cell, dict):
        return cell
    return PValue(cell["p"]) if "p" in cell else _Estimate(**cell)
