"""A comparison as a document: the tables and figures of Maros et al. (2021)."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from core.checking.comparing import Comparison
from core.checking.material import Material
from core.documents import Block, Cell, Chart, Document, Drawing, Heading, Paragraph, PValue, Table, colour
from core.documents.plots import unit_square
from core.stats.agreement import cohen_kappa, fleiss_kappa, light_kappa
from core.stats.calls import calibration
from core.stats.forecasts import call_figures, main_figures, p_against_majority
from core.stats.intervals import proportion
from domain.checking import Learner
from models.checking.combining import Stack
from models.checking.lesson import errors
from models.checking.predictors import Floats

DECIMALS, BINS, FEATURES_SHOWN = 3, 10, 15
BEST, FOREST_STACK, XGBOOST_STACK = "the best model", "stacked by a forest", "stacked by XGBoost"
PLOTTED = (Learner.FOREST, Learner.ELASTIC_NET, Learner.SVM, Learner.XGBOOST, Learner.NGRAMS, FOREST_STACK)
MAIN_NOTE = (
    "Pooled over the outer folds, with yes above one half. p is one-sided, against always naming "
    "the commoner "
    "class. The Brier score sums over both classes, so it runs from 0 to 2."
)


def results(name: str, score: str, material: Material, comparison: Comparison) -> Document:
    by_source: dict[str, dict[str, Floats]] = {}
    for entry, predictions in comparison.found.items():
        by_source.setdefault(entry.source, {})[str(entry.learner)] = predictions.outer
    for source, each in comparison.stacks.items():
        by_source.setdefault(source, {}).update(
            {FOREST_STACK: each.by_forest, XGBOOST_STACK: each.by_xgboost}
        )
    blocks = [*_summary(score, material, comparison), *_agreement(material.readers)]
    for source, predicted in by_source.items():
        blocks += [Heading(f"Features: {source}"), *_figures(source, predicted, material)]
        blocks += _settings(source, comparison)
        if source in comparison.stacks:
            blocks.append(_ranking(source, comparison.stacks[source]))
        if source in comparison.importance:
            blocks.append(_importance(source, material.titles[source], comparison.importance[source]))
    blocks += [Heading("Calibration"), _calibration(BEST, {BEST: comparison.choice.outer}, material)]
    for learner in PLOTTED:
        if series := {source: each[learner] for source, each in by_source.items() if learner in each}:
            blocks.append(_calibration(learner, series, material))
    if material.synthetic:
        blocks = [each.marked("Synthetic") if isinstance(each, Chart) else each for each in blocks]
        blocks.insert(
            0, Paragraph("The reports are synthetic: these figures show only that the code works.", "warning")
        )
    return Document(f"Report check {name}", blocks)


def _summary(score: str, material: Material, comparison: Comparison) -> Iterator[Block]:
    labels, choice = material.labels, comparison.choice
    figures = main_figures(labels, choice.outer, material.patients)
    yield Paragraph(
        f"The best model for {score} has an accuracy of {figures['Accuracy']} and an AUC of "
        f"{figures['AUC']}.",
        "headline",
    )
    picks = "; ".join(f"{entry} ({times})" for entry, times in Counter(choice.picks).most_common())
    yield Paragraph(
        "These figures include the choosing: each outer fold was predicted by the learner with "
        "the best Brier "
        f"score in its inner folds, namely {picks}. The best row below flatters itself. Chosen in "
        "the same way "
        f"from all the reports, and saved: {choice.final}."
    )
    yield Paragraph(
        f"The share of the reports that call for {score} is {proportion(labels, material.patients)}."
    )
    yield from map(Paragraph, material.remarks)
    yield from (Paragraph(each, "warning") for each in material.warnings)
    yield from _figures(BEST, {BEST: choice.outer}, material)


def _figures(source: str, predicted: Mapping[str, Floats], material: Material) -> Iterator[Table]:
    labels, patients, outer = material.labels, material.patients, material.folds.outer
    main: dict[str, dict[str, Cell]] = {}
    for learner, probabilities in predicted.items():
        by_fold = 1 - np.bincount(outer, errors(labels, probabilities)) / np.bincount(outer)
        main[learner] = {
            **main_figures(labels, probabilities, patients),
            "Accuracy by fold": f"{by_fold.min():.3f} to {by_fold.max():.3f}",
            "p": PValue(p_against_majority(labels, probabilities, patients)),
        }
    calls = {learner: call_figures(labels, each, patients) for learner, each in predicted.items()}
    yield _by_learner(f"Performance: {source}", main, MAIN_NOTE)
    yield _by_learner(f"Calls: {source}", calls)


def _by_learner(title: str, cells: Mapping[str, Mapping[str, Cell]], note: str = "") -> Table:
    rows: list[list[Cell]] = [[learner, *each.values()] for learner, each in cells.items()]
    return Table(title, ["Learner", *next(iter(cells.values()))], rows, note, DECIMALS)


def _settings(source: str, comparison: Comparison) -> list[Table]:
    chosen = {
        str(entry.learner): {f"Fold {fold}": setting for fold, setting in enumerate(each.settings, start=1)}
        for entry, each in comparison.found.items()
        if entry.source == source and any(each.settings)
    }
    return [_by_learner(f"Settings chosen: {source}", chosen)] if chosen else []


def _ranking(source: str, stack: Stack) -> Table:
    firsts = np.bincount(stack.importance.argmax(axis=1), minlength=len(stack.members))
    rows = [
        [rank, str(stack.members[place]), *_spread(stack.importance[:, place]), int(firsts[place])]
        for rank, place in enumerate(np.argsort(-stack.importance.mean(axis=0), kind="stable"), start=1)
    ]
    columns = ("Rank", "Learner", "Importance", "Lowest fold", "Highest fold", "Folds first")
    return Table(f"Ranking: {source}", columns, rows, "By permutation importance to the stacking forest.", 4)


def _importance(source: str, titles: list[str], importance: Floats) -> Table:
    order = np.argsort(-importance.mean(axis=0), kind="stable")[:FEATURES_SHOWN]
    note = (
        f"The accuracy that a forest's trees lose out of their bags when a feature is shuffled, over "
        f"{len(importance)} outer folds. These share their reports, so they give a range and no interval. "
        f"The most important of {len(titles):,} features."
    )
    rows = [[titles[place], *_spread(importance[:, place])] for place in order]
    return Table(
        f"Permutation importance: {source}",
        ("Feature", "Importance", "Lowest fold", "Highest fold"),
        rows,
        note,
        4,
    )


def _spread(values: Floats) -> list[Cell]:
    return [float(values.mean()), float(values.min()), float(values.max())]


def _agreement(readers: Mapping[str, Floats]) -> list[Table]:
    if len(readers) < 2:
        return []
    pairs = [
        (f"Cohen: {a} and {b}", cohen_kappa(readers[a], readers[b])) for a, b in combinations(readers, 2)
    ]
    table = np.column_stack(list(readers.values()))
    overall = (
        [("Light: all", light_kappa(table)), ("Fleiss: all", fleiss_kappa(table))] if len(readers) > 2 else []
    )
    return [
        Table("Agreement between the readers", ("Readers", "Kappa"), [*overall, *pairs], decimals=DECIMALS)
    ]


def _calibration(learner: str, series: Mapping[str, Floats], material: Material) -> Chart:
    def draw() -> Drawing:
        traces = []
        for index, (source, probabilities) in enumerate(series.items()):
            bins = calibration(material.labels, probabilities, material.patients, BINS)
            observed = np.array(
                [[each.observed.value, each.observed.low, each.observed.high] for each in bins], float
            ).T
            whiskers = {
                "array": (observed[2] - observed[0]).tolist(),
                "arrayminus": (observed[0] - observed[1]).tolist(),
            }
            traces.append(
                {
                    "mode": "lines+markers",
                    "name": source,
                    "showlegend": len(series) > 1,
                    "x": [each.predicted for each in bins],
                    "y": observed[0].tolist(),
                    "error_y": whiskers | {"width": 0, "thickness": 0.7},
                    "line": {"color": colour(index)},
                    "hovertext": [str(each.observed) for each in bins],
                    "hoverinfo": "text",
                }
            )
        return unit_square(traces, "Mean probability", "Share that called for the score")

    note = f"In {BINS} bins of equal width, with 95% intervals; n = {len(material.labels):,}."
    return Chart(f"Calibration: {learner}", draw, note)
