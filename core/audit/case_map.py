"""A t-SNE map of the cases: the paper's Figure 1."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

from core.documents import GREY, Chart, Drawing, colour
from core.documents.figures import COLOURS

SYMBOLS = ("circle", "diamond", "square", "cross")
HEIGHT = 520


class Colouring(BaseModel, frozen=True):
    levels: list[str]
    of_points: list[int]


class CaseMap(BaseModel, frozen=True):
    cases: list[str]  # empty for a table's rows
    points: list[tuple[float, float]]
    colourings: dict[str, Colouring]

    def drawing(self, variable: str, hidden: Collection[str] = ()) -> Drawing:
        """Each point holds its case's code, so that a page can open it."""
        return _laid_out(self._traces(variable, hidden, with_cases=bool(self.cases)))

    def chart(self) -> Chart:
        """With a menu of the variables, and without any case's code."""

        def draw() -> Drawing:
            traces = [
                (name, trace)
                for name in self.colourings
                for trace in self._traces(name, (), with_cases=False)
            ]
            shown = {name: [each == name for each, _ in traces] for name in self.colourings}
            buttons = [
                {"label": name, "method": "restyle", "args": ["visible", each]}
                for name, each in shown.items()
            ]
            drawing = _laid_out([trace | {"visible": name == traces[0][0]} for name, trace in traces])
            drawing["layout"]["updatemenus"] = [{"buttons": buttons, "x": 0, "xanchor": "left", "y": 1.1}]
            return drawing

        note = f"t-SNE of {len(self.points):,} cases. Films that look alike to the network lie together."
        return Chart("Figure 1. A map of the cases", draw, note)

    def _traces(self, variable: str, hidden: Collection[str], *, with_cases: bool) -> list[dict[str, Any]]:
        colouring, traces = self.colourings[variable], []
        shown = [
            at
            for at in range(len(self.points))
            if not hidden or not self.cases or self.cases[at] not in hidden
        ]
        for index, level in enumerate(colouring.levels):
            if rows := [at for at in shown if colouring.of_points[at] == index]:
                ink = GREY if level.startswith("(") else colour(index)
                marker = {
                    "color": ink,
                    "size": 5,
                    "opacity": 0.8,
                    "symbol": SYMBOLS[index // len(COLOURS) % len(SYMBOLS)],
                }
                across, up = zip(*(self.points[at] for at in rows), strict=True)
                trace = {
                    "type": "scatter",
                    "mode": "markers",
                    "name": level,
                    "x": across,
                    "y": up,
                    "marker": marker,
                }
                codes = {"customdata": [self.cases[at] for at in rows]} if with_cases else {}
                traces.append(trace | {"hoverinfo": "name", "showlegend": True} | codes)
        return traces


def _laid_out(traces: list[dict[str, Any]]) -> Drawing:
    bare = {"visible": False, "fixedrange": False}
    legend = {"itemsizing": "constant", "orientation": "h", "y": 0, "yanchor": "top"}
    return {"data": traces, "layout": {"height": HEIGHT, "xaxis": bare, "yaxis": bare, "legend": legend}}
