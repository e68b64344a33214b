"""A document as one HTML file that needs nothing else, and its blocks for any other page."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.documents.blocks import Block, Chart, Document, Heading, Table
from core.documents.cells import shown_columns
from core.documents.figures import styled
from domain.characters import repaired

INK = "#39434e"
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)


def block_html(block: Block) -> str:
    """Of a chart, only the caption: the page draws its figure."""
    columns = shown_columns(block) if isinstance(block, Table) else []
    kind = type(block).__name__.lower()
    return repaired(TEMPLATES.get_template("block.html").render(kind=kind, block=block, columns=columns))


def to_html(document: Document) -> bytes:
    parts = [
        {
            "html": block_html(block),
            "heading": block.text if isinstance(block, Heading) else None,
            "drawing": styled(block.draw(), INK) if isinstance(block, Chart) else None,
        }
        for block in document.blocks
    ]
    page = repaired(TEMPLATES.get_template("document.html").render(title=document.title, parts=parts))
    # Plotly's script holds control characters that must stay, so it joins after the text is repaired.
    script = _scripts() if any(part["drawing"] for part in parts) else ""
    return f"{page}{script}\n</body>\n</html>\n".encode()


def _scripts() -> str:
    from plotly.offline import get_plotlyjs

    return TEMPLATES.get_template("scripts.html").render(plotly=get_plotlyjs())
