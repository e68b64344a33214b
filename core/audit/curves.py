"""The ROC and precision-recall charts, and the forest of AUCs, that each figure of the paper repeats."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from core.documents import Chart, Drawing
from core.documents.plots import curve, dot, forest, unit_square
from core.stats import Estimate, youden_threshold
from core.stats.calls import Flags
from core.stats.precision import precision_recall_curve
from core.stats.readers import roc_curve
from core.stats.rows import Floats

_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}


class Ranking(NamedTuple):
    truth: Flags
    scores: Floats
    auc: Estimate


def ranking_charts(title: str, rankings: Mapping[str, Ranking]) -> Iterator[Chart]:
    drawn = {name: each for name, each in rankings.items() if each.auc.value is not None}

    def plot(*, precision: bool) -> Drawing:
        traces = []
        for index, (name, (truth, scores, _)) in enumerate(drawn.items()):
            called = scores > youden_threshold(truth, scores)
            hits, false_alarms = float(called[truth].mean()), float(called[~truth].mean())
            point = (
                (hits, float(truth[called].sum() / max(1, int(called.sum()))))
                if precision
                else (false_alarms, hits)
            )
            line = (precision_recall_curve if precision else roc_curve)(truth, scores)
            traces += [curve(name, *line, index), dot(name, *point, index)]
        axes = ("Recall", "Precision") if precision else ("1 - specificity", "Sensitivity")
        drawing = unit_square(traces, *axes, diagonal=not precision)
        drawing["layout"]["legend"] = _ABOVE
        return drawing

    aucs = {"AUC": [each.auc for each in drawn.values()]}
    yield Chart(f"{title}: AUC", lambda: forest(list(drawn), aucs, "AUC", 0.5), "With 95% intervals.")
    yield Chart(f"{title}: ROC curves", lambda: plot(precision=False), "A dot marks Youden's point.")
    yield Chart(
        f"{title}: precision and recall", lambda: plot(precision=True), "Precision rises with prevalence."
    )
