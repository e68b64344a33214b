"""The spread of the ratings, as in Paalvast et al.'s Figure 3."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from core.documents import Chart, Drawing, colour
from core.stats.rows import Floats
from core.studies.protocol import Ask
from core.studies.results.charts import short
from core.studies.results.sample import Study, scale
from core.studies.results.wording import listed, named
from domain.records import QuestionKind

MAX_POINTS = 1000
MAX_CHARTS = 12
MAX_GROUPS = 12
VIOLINS_A_CHART = 9


def violin_charts(study: Study, asks: Sequence[Ask]) -> list[Chart]:
    """Questions on one scale share a chart."""
    by_scale: dict[object, list[Ask]] = defaultdict(list)
    for ask in asks:
        if ask.kind is not QuestionKind.YES_NO and len(study.sample.answers(ask)):
            by_scale[scale(ask) or ask.key].append(ask)
    step = max(1, VIOLINS_A_CHART // max(1, len(study.groups)))
    sets = [alike[at : at + step] for alike in by_scale.values() for at in range(0, len(alike), step)]
    note = "The dashed line is the mean."
    if len(study.groups) > MAX_GROUPS:
        note += f" Only the first {MAX_GROUPS} groups are drawn."
    return [
        Chart(f"Ratings of {listed(named(ask.key) for ask in each)}", partial(_draw, study, each), note)
        for each in sets[:MAX_CHARTS]
    ]


def _draw(study: Study, asks: Sequence[Ask]) -> Drawing:
    groups, points = list(study.groups.items())[:MAX_GROUPS], asks[0].points
    width = 0.84 / len(groups)
    violins: list[dict[str, Any]] = []
    counts, means = [], []
    for index, (name, group) in enumerate(groups):
        answered = [(place, group.answers(ask)) for place, ask in enumerate(asks) if len(group.answers(ask))]
        for place, answers in answered:
            x = place + (index - (len(groups) - 1) / 2) * width
            violins.append(
                {
                    "type": "violin",
                    "name": short(name),
                    "legendgroup": str(index),
                    "showlegend": bool(name) and place == answered[0][0],
                    "x0": x,
                    "y": _thinned(answers),
                    "width": 0.9 * width,
                    "line": {"color": colour(index), "width": 1.5},
                    "points": False,
                    "spanmode": "hard",
                    "hoverinfo": "skip",
                }
                | ({"bandwidth": 0.4} if points else {})  # wide enough to join whole numbers
            )
            means.append(_mean_line(float(answers.mean()), x, 0.9 * width, index))
            counts.append(
                {"text": f"n = {len(answers):,}", "x": x, "y": 0, "yref": "paper", "showarrow": False}
            )
    places = list(range(len(asks)))
    y_axis: dict[str, Any] = {"title": {"text": "Rating"}}
    if points:
        y_axis |= {"dtick": 1, "range": [0.7, points + 0.3]}
    layout = {
        "xaxis": {
            "tickvals": places,
            "ticktext": [short(ask.key) for ask in asks],
            "range": [-0.5, len(asks) - 0.5],
            "showgrid": False,
            "ticklabelstandoff": 20,
        },
        "yaxis": y_axis,
        "annotations": [count | {"yanchor": "top", "font": {"size": 11}} for count in counts],
        "shapes": means,
        "showlegend": len(groups) > 1,
        "height": 380,
    }
    return {"data": violins, "layout": layout}


def _mean_line(mean: float, x: float, width: float, index: int) -> dict[str, Any]:
    """Plotly's own searches the violin's outline for its ends, which takes longer than all else it draws."""
    ends = {"x0": x - width / 2, "x1": x + width / 2, "y0": mean, "y1": mean}
    line = {"color": colour(index), "width": 1.5, "dash": "dash"}
    return ends | {"type": "line", "line": line, "legendgroup": str(index)}


def _thinned(answers: Floats) -> list[float]:
    """Evenly spaced ranks keep the shape."""
    ranks = np.linspace(0, len(answers) - 1, min(len(answers), MAX_POINTS)).round().astype(int)
    return [float(answer) for answer in np.sort(answers)[ranks]]
