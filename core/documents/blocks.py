"""What a document is made of. Every string in it is plain text, never markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from core.documents.figures import Drawing, styled


class Estimate(Protocol):
    """The shape of `core.stats.Estimate`, which this subject may not import."""

    @property
    def n(self) -> int: ...
    @property
    def value(self) -> float | None: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...
    @property
    def reason(self) -> str | None: ...


type Cell = str | int | float | Estimate | None


class PValue(float):
    """A number that is shown to four decimals, and never as zero."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "headline", "warning"] = "plain"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    decimals: int = 2

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"Every row of table {self.title!r} needs {len(self.columns)} cells.")


@dataclass(frozen=True)
class Chart:
    """Drawn only when asked for, so that text and JSON never wait for Plotly."""

    title: str
    draw: Callable[[], Drawing]
    note: str = ""

    @property
    def figure(self) -> Any:
        """A Plotly figure without the title and note, for a light or a dark page."""
        from plotly.graph_objects import Figure

        return Figure(styled(self.draw()))

    def marked(self, mark: str) -> Chart:
        """In the picture too, which may be saved without its title."""

        def draw() -> Drawing:
            drawing = self.draw()
            corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "yanchor": "bottom"}
            drawing["layout"].setdefault("annotations", []).append(
                corner | {"text": mark, "showarrow": False}
            )
            return drawing

        return Chart(f"{mark}: {self.title}", draw, self.note)


type Block = Heading | Paragraph | Table | Chart


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
