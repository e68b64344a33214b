"""The one report builder: a document of plain blocks, as HTML, terminal text or JSON records."""

from core.documents.blocks import Block, Cell, Chart, Document, Heading, Paragraph, PValue, Table
from core.documents.cells import p_value, rounded
from core.documents.figures import FAINT, GREY, Drawing, colour
from core.documents.plain import to_records, to_text
from core.documents.web_page import block_html, to_html

__all__ = [
    "FAINT",
    "GREY",
    "Block",
    "Cell",
    "Chart",
    "Document",
    "Drawing",
    "Heading",
    "PValue",
    "Paragraph",
    "Table",
    "block_html",
    "colour",
    "p_value",
    "rounded",
    "to_html",
    "to_records",
    "to_text",
]
