"""A reader study's answers as the complete array that its test needs, and its ROC curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.documents import GREY, Chart, Drawing, colour
from core.stats.readers import roc_curve
from core.stats.rows import Floats
from core.studies.protocol import Ask
from core.studies.results.charts import short
from core.studies.results.sample import Study

MAX_CURVES = 60
MAX_CURVE_POINTS = 200


class Readings:
    def __init__(self, study: Study) -> None:
        cases = study.record.truths
        self.sample, self.truth = study.sample, np.array(list(cases.values()), bool)
        self.treatments = list(study.arms or [""])
        self.readers = sorted({rating.rater.code for rating in study.sample.ratings})
        self._shape = (len(self.treatments), len(self.readers), len(cases))
        treatment_at = {name: at for at, name in enumerate(self.treatments)}
        case_at = {case: at for at, case in enumerate(cases)}
        self._places = (
            np.array([treatment_at.get(rating.item.arm, 0) for rating in self.sample.ratings], int),
            self.sample.raters,
            np.array([case_at[rating.item.case] for rating in self.sample.ratings], int),
        )

    def array(self, ask: Ask) -> Floats:
        """[treatment, reader, case]"""
        answers = np.full(self._shape, np.nan)
        answers[self._places] = self.sample.values(ask)
        return answers


def roc_chart(readings: Readings, score: Ask) -> list[Chart]:
    if not readings.readers or readings.truth.all() or not readings.truth.any():
        return []
    readers = readings.readers[: max(1, MAX_CURVES // len(readings.treatments))]
    positives = int(readings.truth.sum())
    note = f"One curve for each reader, on {len(readings.truth):,} cases, {positives:,} of them positive."
    if len(readers) < len(readings.readers):
        note += f" Only the first {len(readers)} readers are drawn."
    return [Chart("Readers' ROC curves", lambda: _curves(readings, score, readers), note)]


def _curves(readings: Readings, score: Ask, readers: Sequence[str]) -> Drawing:
    scores = readings.array(score)
    curves: list[dict[str, Any]] = []
    for index, treatment in enumerate(readings.treatments):
        for place, reader in enumerate(readers):
            false_alarms, hits = roc_curve(readings.truth, scores[index, place])
            kept = np.linspace(0, len(hits) - 1, min(len(hits), MAX_CURVE_POINTS)).round().astype(int)
            curves.append(
                {
                    "type": "scatter",
                    "mode": "lines",
                    "name": short(treatment),
                    "legendgroup": str(index),
                    "showlegend": bool(treatment) and not place,
                    "x": false_alarms[kept].round(4).tolist(),
                    "y": hits[kept].round(4).tolist(),
                    "line": {"color": colour(index), "width": 1.5},
                    "opacity": 0.8,
                    "hovertext": f"Reader {reader}",
                    "hoverinfo": "text+x+y",
                }
            )
    chance = {
        "type": "line",
        "x0": 0,
        "y0": 0,
        "x1": 1,
        "y1": 1,
        "line": {"color": GREY, "width": 1, "dash": "dot"},
    }
    square = {"range": [-0.02, 1.02], "dtick": 0.2, "constrain": "domain"}
    layout = {
        "height": 500,
        "shapes": [chance],
        "xaxis": square | {"title": {"text": "1 - specificity"}, "constraintoward": "left"},
        "yaxis": square | {"title": {"text": "Sensitivity"}, "scaleanchor": "x"},
    }
    return {"data": curves, "layout": layout}
