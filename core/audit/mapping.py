"""Placing the cases on the map."""

from itertools import pairwise

import numpy as np
from sklearn.manifold import TSNE

from core.audit.case_map import CaseMap, Colouring
from core.audit.cleaning import MISSING
from core.audit.components import Components, thinned
from core.audit.sample import Sample
from core.audit.variables import NO, YES, Variable
from core.evaluation.wording import FRACTURE
from core.stats.rows import Codes

MOST_POINTS, LEAST_POINTS = 4000, 10
PERPLEXITY = 30


def draw_map(sample: Sample, components: Components, seed: int) -> CaseMap | None:
    rows = thinned(np.ones(len(sample.fractured), bool), MOST_POINTS)
    if len(rows) < LEAST_POINTS or components.scores.shape[1] < 2:
        return None
    scores = components.scores[rows] / components.scores[:, 0].std()
    placed = TSNE(perplexity=min(PERPLEXITY, (len(rows) - 1) / 3), random_state=seed).fit_transform(scores)
    by_fracture = Colouring(levels=[NO, YES], of_points=sample.fractured[rows].astype(int).tolist())
    return CaseMap(
        cases=[sample.cases[row] for row in rows] if sample.cases else [],
        points=placed.astype(float).round(2).tolist(),
        colourings={FRACTURE: by_fracture}
        | {each.name: _colouring(sample, each, rows) for each in sample.variables},
    )


def _colouring(sample: Sample, variable: Variable, rows: Codes) -> Colouring:
    """A number goes by its quartiles."""
    if not variable.is_numeric:
        levels = sample.cleaning.levels[variable.name]
        return Colouring(levels=levels, of_points=sample.cleaned[variable.name][rows].tolist())
    edges = np.unique(np.nanquantile(variable.values, np.linspace(0, 1, 5)))
    levels = [f"{low:.4g} to {high:.4g}" for low, high in pairwise(edges)]
    places = np.where(variable.known, np.searchsorted(edges[1:-1], variable.values), len(levels))
    return Colouring(levels=[*levels, MISSING], of_points=places[rows].tolist())
