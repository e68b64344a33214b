"""Estimates with their intervals, drawn."""

from collections.abc import Sequence
from typing import Any

from core.documents import FAINT, GREY, Chart, Drawing, colour
from core.stats import Estimate
from core.studies.results.contrasts import Contrast
from core.studies.results.wording import joined

MAX_LINES = 30
MAX_LABEL = 45


def interval_chart(
    title: str, axis: str, lines: Sequence[tuple[str, Estimate]], note: str = ""
) -> list[Chart]:
    drawn = [(label, estimate) for label, estimate in lines if estimate.value is not None][:MAX_LINES]
    note = f"Lines are 95% intervals. {note}{_left_out(len(lines) - len(drawn))}".strip()
    return [Chart(title, lambda: _intervals(drawn, axis), note)] if drawn else []


def difference_chart(contrasts: Sequence[Contrast], margin: float | None, axis: str) -> list[Chart]:
    drawn = [each for each in contrasts if each.difference.value is not None][:MAX_LINES]
    # The primary measure comes first, and the margin is its alone.
    primary = [each for each in drawn if each.is_primary] if margin else []

    def draw() -> Drawing:
        drawing = _intervals([(joined(each.measure, each.arm), each.difference) for each in drawn], axis)
        if primary and margin:
            top, bottom = -0.4, len(primary) - 0.6
            band = {"type": "rect", "x0": -margin, "x1": margin, "y0": top, "y1": bottom, "layer": "below"}
            drawing["layout"]["shapes"].append(band | {"fillcolor": FAINT, "line": {"width": 0}})
            drawing["data"].append(_spacer([-margin, margin]))
            drawing["data"].insert(0, _lines([(each.low90, each.high90) for each in primary], width=6))
        return drawing

    note = "Thin lines are 95% intervals."
    if primary:
        note += f" The band is the margin of ±{margin:g}; equivalence needs the thick 90% interval inside it."
    return (
        [Chart("Differences between the arms", draw, note + _left_out(len(contrasts) - len(drawn)))]
        if drawn
        else []
    )


def short(label: str) -> str:
    return label if len(label) <= MAX_LABEL else f"{label[: MAX_LABEL - 1]}…"


def _intervals(lines: Sequence[tuple[str, Estimate]], axis: str) -> Drawing:
    rows = list(range(len(lines)))
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": [estimate.value for _, estimate in lines],
        "y": rows,
        "marker": {"size": 12, "color": colour(0)},
        "hovertext": [f"{label}: {estimate}" for label, estimate in lines],
        "hoverinfo": "text",
    }
    labels = [f"{short(label)} (n = {estimate.n:,})  " for label, estimate in lines]
    zero = {"type": "line", "x0": 0, "x1": 0, "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "height": 100 + 42 * len(lines),
        "showlegend": False,
        "xaxis": {"title": {"text": short(axis)}},
        "yaxis": {"tickvals": rows, "ticktext": labels, "range": [len(rows) - 0.5, -0.5], "showgrid": False},
        "shapes": [zero | {"line": {"color": GREY, "width": 1, "dash": "dot"}}],
    }
    whiskers = _lines([(estimate.low, estimate.high) for _, estimate in lines], width=2)
    return {"data": [whiskers, points, _spacer(_reach(lines))], "layout": layout}


def _reach(lines: Sequence[tuple[str, Estimate]]) -> list[float]:
    """Zero is always in view, and no interval ends at the edge as if it were cut off."""
    ends = [0.0, *(end for _, each in lines for end in (each.low, each.value, each.high) if end is not None)]
    return [min(ends), max(ends)]


def _lines(spans: Sequence[tuple[float | None, float | None]], width: int) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": [end for span in spans for end in (*span, None)],
        "y": [end for row in range(len(spans)) for end in (row, row, None)],
        "line": {"width": width, "color": colour(0)},
        "hoverinfo": "skip",
    }


def _spacer(xs: Sequence[float]) -> dict[str, Any]:
    """Unseen points, around which Plotly leaves room."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": xs,
        "y": [0] * len(xs),
        "opacity": 0,
        "hoverinfo": "skip",
    }


def _left_out(count: int) -> str:
    return f" Not drawn: {count:,} more, which the tables have." if count else ""
