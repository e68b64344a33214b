"""The model on ever more closely matched test sets: the paper's Table 1 and Figure 3."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from core.audit.associations import odds_ratios
from core.audit.balance import BALANCED_BELOW
from core.audit.curves import Ranking, ranking_charts
from core.audit.matching import MatchedSet
from core.audit.sample import Sample
from core.documents import Block, Cell, Chart, Heading, PValue, Table
from core.documents.plots import forest
from core.evaluation.wording import DECIMALS
from core.stats import youden_threshold
from core.stats.areas import unpaired_test
from core.stats.calls import share_among
from core.stats.precision import average_precision
from core.stats.rows import Floats
from core.stats.student import ALPHA, Student


def matched_section(sample: Sample, sets: Sequence[MatchedSet]) -> Iterator[Block]:
    yield Heading("Matched test sets")
    for name, scores in sample.scores.items():
        yield from _model_on_sets(sample, name, scores[sample.tested], sets)
    if len(sample.scores) > 1:
        yield _between_scores(sample, [sets[0], *sets[2:][-1:]])
    if sets[-1].matched_on:
        yield from _sets(sample, sets)


def statistic_cells(test: Student | None) -> list[Cell]:
    return [test.t(0), PValue(test.p)] if test else [None, None]


def _model_on_sets(sample: Sample, name: str, scores: Floats, sets: Sequence[MatchedSet]) -> Iterator[Block]:
    whole, rankings = sample.area(scores), {}
    areas: list[list[Cell]] = []
    points: list[list[Cell]] = []
    for each in (each for each in sets if len(each.rows)):
        truth, own, patient = sample.truth[each.rows], scores[each.rows], sample.test_patient[each.rows]
        found = sample.area(scores, each.rows)
        rankings[each.name] = Ranking(truth, own, found.estimate())
        fall: list[Cell] = [(whole - found).estimate(), statistic_cells(unpaired_test(whole, found))[1]]
        areas.append([each.name, found.estimate(), *([None, None] if each is sets[0] else fall)])
        called = own > (threshold := youden_threshold(truth, own))
        shares = share_among(called, truth, patient), share_among(~called, ~truth, patient)
        points.append([each.name, threshold, *shares, average_precision(truth, own, patient)])
    note = "The fall's interval allows for the cases that the sets share. The paper's unpaired test does not."
    yield Table(f"AUC of {name}", ("Set", "AUC", "Fall", "Unpaired p"), areas, note, DECIMALS)
    yield Table(
        f"Youden's point and precision of {name}",
        ("Set", "Threshold", "Sensitivity", "Specificity", "Average precision"),
        points,
        "Each threshold is the best one on its own set, so these shares flatter the model.",
        DECIMALS,
    )
    yield from ranking_charts(f"Figure 3. {name} on each set", rankings)


def _between_scores(sample: Sample, sets: Sequence[MatchedSet]) -> Table:
    rows: list[list[Cell]] = []
    for each in sets:
        areas = {
            name: sample.area(scores[sample.tested], each.rows) for name, scores in sample.scores.items()
        }
        for first, second in combinations(areas, 2):
            gain, unpaired = areas[first] - areas[second], unpaired_test(areas[first], areas[second])
            apart: list[Cell] = [*statistic_cells(unpaired), unpaired.df if unpaired else None]
            rows.append([each.name, first, second, gain.estimate(), *statistic_cells(gain.test), *apart])
    columns = ("Set", "First", "Second", "Difference", "Z", "p", "Unpaired D", "Unpaired p", "Unpaired df")
    note = (
        "The first AUC less the second. Both scored the same cases, so the paired Z and p are the "
        "ones to report."
    )
    return Table("Scores compared", columns, rows, note, DECIMALS)


def _sets(sample: Sample, sets: Sequence[MatchedSet]) -> Iterator[Block]:
    tested = sample.tested.nonzero()[0]
    ratios = {each.name: odds_ratios(sample, tested[each.rows]) for each in sets}
    rows: list[list[Cell]] = []
    for each in sets:
        fractures = int(sample.truth[each.rows].sum())
        counts = fractures, len(each.rows) - fractures, int(sample.truth.sum()) - fractures
        associated = sum(p is not None and p < ALPHA for _, p in ratios[each.name].values())
        balanced = (
            f"not in {', '.join(each.unbalanced)}" if each.unbalanced else "yes" * bool(each.matched_on)
        )
        rows.append([each.name, *counts, each.caliper, associated, balanced])
    yield Table(
        "The sets",
        (
            "Set",
            "Fractures",
            "Controls",
            "Fractures dropped",
            "Caliper",
            "Covariates with p < 0.05",
            "Balanced",
        ),
        rows,
        "A fracture is dropped when no free control is near enough. A verdict is about those that stay.",
    )
    yield Table(
        "Balance",
        ("Covariate", *(each.name for each in sets)),
        [[name, *(each.balance[name].standardised for each in sets)] for name in sets[0].balance],
        "Standardised differences between a set's fractures and its controls; for a category, over "
        "all its levels. "
        f"Balanced means under {BALANCED_BELOW}, or within chance.",
    )
    series = {name: [estimate for estimate, _ in found.values()] for name, found in ratios.items()}
    yield Chart(
        "Figure 3. Each covariate's association with fracture, in each set",
        lambda: forest(list(sample.binarised), series, "Odds ratio", 1, log=True),
    )
