"""The ROC, calibration and confusion plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.documents import Chart, Drawing, colour
from core.documents.plots import curve, dot, unit_square
from core.evaluation.measures import AUC, measure
from core.evaluation.outcomes import Outcomes
from core.stats.calls import Bin
from core.stats.readers import roc_curve

SHADES = [[0, "rgba(47,134,200,0.04)"], [1, "rgba(47,134,200,0.55)"]]


def roc_chart(curves: Sequence[tuple[str, Outcomes]]) -> list[Chart]:
    drawn = [(name, cases) for name, cases in curves if 0 < cases.fractured.sum() < len(cases)]

    def draw() -> Drawing:
        traces = [trace for index, each in enumerate(drawn) for trace in _roc(*each, index)]
        return unit_square(traces, "1 - specificity", "Sensitivity")

    areas = "".join(f"{name}: AUC {measure(AUC, cases)}. " for name, cases in drawn)
    note = f"{areas}A dot marks the verdicts, and lies under its curve when some are uncertain."
    return [Chart("ROC curve", draw, note)] if drawn else []


def calibration_chart(bins: Sequence[Bin]) -> list[Chart]:
    def draw() -> Drawing:
        whiskers = {
            "mode": "lines",
            "x": [x for each in bins for x in (each.predicted, each.predicted, None)],
            "y": [y for each in bins for y in (each.observed.low, each.observed.high, None)],
            "line": {"width": 1.5, "color": colour(0)},
            "hoverinfo": "skip",
        }
        points = {
            "mode": "markers",
            "x": [each.predicted for each in bins],
            "y": [each.observed.value for each in bins],
            "marker": {"size": 10, "color": colour(0)},
            "hovertext": [str(each.observed) for each in bins],
            "hoverinfo": "text",
        }
        return unit_square([whiskers, points], "Probability of a fracture", "Share with a fracture")

    sizes = ", ".join(f"{each.observed.n:,}" for each in bins)
    note = f"Calibrated points lie on the diagonal. Lines are 95% intervals. From the left, n = {sizes}."
    return [Chart("Calibration among assessed cases", draw, note)] if bins else []


def confusion_chart(truths: Sequence[str], calls: Sequence[str], counts: NDArray[np.int64]) -> Chart:
    def draw() -> Drawing:
        cells = {
            "type": "heatmap",
            "z": (counts / counts.sum(axis=1, keepdims=True)).tolist(),
            "zmin": 0,
            "zmax": 1,
            "colorscale": SHADES,
            "showscale": False,
            "xgap": 2,
            "ygap": 2,
            "hoverinfo": "skip",
        }
        numbers = [
            {"x": column, "y": row, "text": f"{count:,}", "showarrow": False, "font": {"size": 16}}
            for (row, column), count in np.ndenumerate(counts)
        ]
        layout = {
            "height": 130 + 60 * len(truths),
            "xaxis": _categories("The model's verdict", calls),
            "yaxis": _categories("Reference", truths) | {"autorange": "reversed"},
            "annotations": numbers,
        }
        return {"data": [cells], "layout": layout}

    return Chart(
        "Confusion", draw, f"Numbers of cases, shaded by their share of the row; n = {counts.sum():,}."
    )


def _roc(name: str, cases: Outcomes, index: int) -> list[dict[str, Any]]:
    false_alarms, hits = 1 - cases.right[~cases.fractured].mean(), cases.right[cases.fractured].mean()
    return [
        curve(name, *roc_curve(cases.fractured, cases.ranking), index),
        dot(name, float(false_alarms), float(hits), index),
    ]


def _categories(title: str, names: Sequence[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names)}
    return ticks | {"title": {"text": title, "standoff": 12}, "showgrid": False}
