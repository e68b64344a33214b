"""Drawings that several documents use."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.documents.blocks import Estimate
from core.documents.figures import COLOURS, GREY, Drawing, colour

HEIGHT = 440
CURVE_POINTS = 300
ROW_PIXELS, SERIES_PIXELS = 16, 9
_DOTTED = {"color": GREY, "width": 1, "dash": "dot"}


def unit_square(traces: Sequence[dict[str, Any]], across: str, up: str, *, diagonal: bool = True) -> Drawing:
    line = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "layer": "below", "line": _DOTTED}
    layout = {
        "height": HEIGHT,
        "xaxis": {"title": {"text": across}, "range": [-0.02, 1.02]},
        "yaxis": {"title": {"text": up}, "range": [-0.02, 1.02]},
        "legend": {"x": 0.98, "y": 0.04, "xanchor": "right", "yanchor": "bottom"},
        "shapes": [line] * diagonal,
    }
    return {"data": [{"type": "scatter", "showlegend": False} | trace for trace in traces], "layout": layout}


def curve(name: str, across: NDArray[Any], up: NDArray[Any], index: int) -> dict[str, Any]:
    kept = np.unique(np.linspace(0, len(across) - 1, CURVE_POINTS).round().astype(int))
    line = {"color": colour(index), "dash": "dash" if index >= len(COLOURS) else "solid"}
    points = {"x": across[kept].round(4).tolist(), "y": up[kept].round(4).tolist()}
    return points | {"mode": "lines", "name": name, "line": line, "showlegend": True}


def dot(name: str, across: float, up: float, index: int) -> dict[str, Any]:
    marker = {"size": 10, "color": colour(index)}
    return {"mode": "markers", "name": name, "x": [across], "y": [up], "marker": marker}


def forest(
    rows: Sequence[str],
    series: Mapping[str, Sequence[Estimate]],
    axis: str,
    null: float,
    *,
    log: bool = False,
) -> Drawing:
    """Estimates with their intervals, one of each series in every row."""
    traces = []
    for index, (name, estimates) in enumerate(series.items()):
        drawn = [(row, each.value, each) for row, each in enumerate(estimates) if each.value is not None]
        shift = 0.75 * ((index + 0.5) / len(series) - 0.5)
        whiskers = {
            "array": [0 if each.high is None else each.high - value for _, value, each in drawn],
            "arrayminus": [0 if each.low is None else value - each.low for _, value, each in drawn],
            "width": 0,
            "thickness": 1.3,
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": [value for _, value, _ in drawn],
                "y": [row + shift for row, _, _ in drawn],
                "error_x": whiskers,
                "marker": {"size": 7, "color": colour(index)},
                "hovertext": [str(each) for _, _, each in drawn],
                "hoverinfo": "text",
                "showlegend": len(series) > 1,
            }
        )
    labels = {"tickvals": list(range(len(rows))), "ticktext": list(rows), "range": [len(rows) - 0.5, -0.5]}
    layout = {
        "height": 120 + len(rows) * (ROW_PIXELS + SERIES_PIXELS * len(series)),
        "xaxis": {"title": {"text": axis}}
        | ({"type": "log", "dtick": "D2", "minorloglabels": "complete"} if log else {}),
        "yaxis": labels | {"showgrid": False},
        "shapes": [
            {"type": "line", "x0": null, "x1": null, "yref": "paper", "y0": 0, "y1": 1, "line": _DOTTED}
        ],
    }
    return {"data": traces, "layout": layout}
