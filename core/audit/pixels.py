"""What the pixels give away: the paper's Figures 1 and 2."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge

from core.audit.components import FOR_MODELS, Components, thinned
from core.audit.outcome import PIXELS
from core.audit.regression import logistic
from core.audit.sample import FOLDED, Fold, Sample
from core.documents import Block, Cell, Chart, Paragraph, Table
from core.documents.plots import forest
from core.evaluation.wording import DECIMALS, FRACTURE
from core.stats import Estimate
from core.stats.areas import area
from core.stats.association import r_squared
from core.stats.rows import Floats

TEN, ALL = "Ten components", "All features"


def pixel_section(sample: Sample, components: Components) -> Iterator[Block]:
    yield PIXELS
    yield Paragraph(
        f"The features are {components.features.shape[1]:,} numbers a case, from {sample.features_from}."
    )
    if sample.variables:
        yield _explained(sample, components)
    if not (folds := sample.folds(~sample.tested)):
        yield Paragraph("There are too few cases to predict covariates from the image.")
        return
    flags = {FRACTURE: sample.fractured * 1.0} | sample.binarised
    numbers = {each.name: each.values for each in sample.variables if each.is_numeric}
    targets = np.column_stack([*flags.values(), *numbers.values()]).astype(np.float64)
    predictions = {
        TEN: sample.out_of_sample(folds, partial(_from_components, components.leading, targets, len(flags))),
        ALL: sample.out_of_sample(folds, partial(from_features, components, targets)),
    }
    figures = {
        source: [
            _figure(sample, actual, guessed, is_flag=at < len(flags))
            for at, (actual, guessed) in enumerate(zip(targets[sample.tested].T, predicted.T, strict=True))
        ]
        for source, predicted in predictions.items()
    }
    fitted = FOLDED if len(folds) > 1 else "on the training patients, and scored on the test patients"
    note = f"Linear models, fitted {fitted}. Those on all features have a fixed ridge penalty."
    for measure, labels, start, null in (("AUC", list(flags), 0, 0.5), ("R²", list(numbers), len(flags), 0)):
        if labels:
            series = {source: found[start : start + len(labels)] for source, found in figures.items()}
            title = f"Predicted from the image: {measure}"
            yield Table(
                title, ("Variable", *series), list(zip(labels, *series.values(), strict=True)), note, DECIMALS
            )
            yield Chart(f"Figure 2. {title}", partial(forest, labels, series, measure, null))


def from_features(components: Components, targets: Floats, fold: Fold) -> Floats:
    """One ridge regression serves every target. A missing value is taken as the mean."""
    rows = thinned(fold.fit)
    features, wanted = components.features[rows], np.ma.masked_invalid(targets[rows])
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    deviation[deviation == 0] = 1
    features -= mean
    features /= deviation
    filled = np.where(wanted.mask, wanted.mean(axis=0).filled(0), wanted)
    fitted = Ridge(alpha=len(rows), fit_intercept=False).fit(features, filled - filled.mean(axis=0))
    weights = (np.atleast_2d(fitted.coef_) / deviation).T.astype(np.float32)
    return np.asarray((components.features @ weights)[fold.scored] - mean @ weights + filled.mean(axis=0))


def _from_components(leading: Floats, targets: Floats, flags: int, fold: Fold) -> Floats:
    predicted = np.zeros((fold.scored.sum(), targets.shape[1]))
    for at, target in enumerate(targets.T):
        known = fold.fit & ~np.isnan(target)
        if at < flags:
            predicted[:, at] = logistic(leading[known], target[known] > 0)(leading[fold.scored])
        elif known.any():
            predicted[:, at] = (
                LinearRegression().fit(leading[known], target[known]).predict(leading[fold.scored])
            )
    return predicted


def _figure(sample: Sample, actual: Floats, predicted: Floats, *, is_flag: bool) -> Estimate:
    known = np.flatnonzero(~np.isnan(actual))
    if is_flag:
        return area(actual > 0, predicted, sample.test_patient, known).estimate()
    return r_squared(actual[known], predicted[known], sample.test_patient[known])


def _explained(sample: Sample, components: Components) -> Table:
    leading = components.scores[:, :FOR_MODELS]
    blocks = {FRACTURE: sample.fractured[:, None] * 1.0} | {
        name: sample.cleaning.block(name, column) for name, column in sample.cleaned.items()
    }
    fits = {name: LinearRegression().fit(block, leading).predict(block) for name, block in blocks.items()}
    errors = {name: ((leading - fit) ** 2).sum(axis=0) for name, fit in fits.items()}
    rows: list[Sequence[Cell]] = []
    for at, share in enumerate(components.explained[:FOR_MODELS]):
        best = min((each[at], name) for name, each in errors.items())[1]
        by_best, by_fracture = (
            r_squared(leading[:, at], fits[name][:, at], sample.patient) for name in (best, FRACTURE)
        )
        rows.append([at + 1, float(share), best, by_best, by_fracture])
    columns = (
        "Component",
        "Share of variance",
        "Best explained by",
        "Variance it explains",
        "Variance that fracture explains",
    )
    return Table("Principal components", columns, rows, "Each variable alone, over all cases.", DECIMALS)
