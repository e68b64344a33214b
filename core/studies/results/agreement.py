"""How far raters agree on the items that they share."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.stats import Estimate
from core.stats.agreement import Level, cohen_kappa, fleiss_kappa, krippendorff_alpha, light_kappa
from core.stats.rows import Codes, Floats, answered, codes, count
from core.studies.protocol import Ask, Design
from core.studies.results.charts import interval_chart
from core.studies.results.sample import Sample, Study
from core.studies.results.section import Section, table
from core.studies.results.summaries import MAX_IN_HEADLINE
from core.studies.results.wording import in_stratum, joined, listed, named, stated
from domain.records import QuestionKind

DECIMALS = 4
MAX_CATEGORIES = 21  # beyond the longest scale, exact matches say little
MAX_PAIRED_RATERS = 100
MAX_RATIO_VALUES = 1000  # the ratio metric compares every value with every other
LEVELS: dict[QuestionKind, Sequence[Level]] = {
    QuestionKind.YES_NO: ["nominal"],
    QuestionKind.CHOICE: ["nominal"],
    QuestionKind.LIKERT: ["ordinal"],
    QuestionKind.CONFIDENCE: ["interval"],
    QuestionKind.NUMBER: ["interval"],
}
NOTE = (
    "n counts the items with two or more ratings, and intervals are bootstraps over those items. "
    "The kappas count only exact matches. Light's is the mean over every pair of raters whose kappa is "
    "defined."
)


def agreement_section(study: Study) -> Section:
    is_crossover = study.protocol.design is Design.CROSSOVER
    groups = study.groups if is_crossover else study.strata
    found = {
        (ask.key, name): dict(_statistics(group, ask, _levels(study, ask)))
        for ask in study.questions(*LEVELS)
        for name, group in groups.items()
    }
    found = {key: statistics for key, statistics in found.items() if statistics}
    rows = [(*key, *each) for key, statistics in found.items() for each in statistics.items()]
    note = NOTE + (" The arms are pooled." if study.arms and not is_crossover else "")
    tables = table("Agreement", ("Question", study.group_noun, "Statistic", "Estimate"), rows, note, DECIMALS)
    is_the_point = study.protocol.design is Design.LABELLING or (
        study.record.collected_elsewhere and not study.arms
    )
    if not is_the_point:
        return Section(tables=tables)
    headlines = [_headline(*key, statistics) for key, statistics in found.items()][:MAX_IN_HEADLINE]
    lines = [(joined(key, name, statistic), estimate) for key, name, statistic, estimate in rows]
    return Section(
        headlines or ["Agreement is not estimable: no item has ratings from two raters."],
        tables,
        interval_chart("Agreement between raters", "0 is chance, 1 is perfect", lines),
    )


def _levels(study: Study, ask: Ask) -> Sequence[Level]:
    if ask.kind is not QuestionKind.NUMBER or not study.record.collected_elsewhere:
        return LEVELS[ask.kind]
    # A table does not say what its numbers measure, but a reader's score is known to be a rank.
    return (
        ["ordinal"]
        if study.protocol.design is Design.CROSSOVER
        else ["nominal", "ordinal", "interval", "ratio"]
    )


def _statistics(sample: Sample, ask: Ask, levels: Sequence[Level]) -> Iterator[tuple[str, Estimate]]:
    values, items, raters = answered(sample.values(ask), sample.items, sample.raters)
    shared = np.bincount(items)[items] > 1
    if not shared.any():
        return
    values, items, raters = values[shared], codes(items[shared]), codes(raters[shared])
    # Only Cohen's and Light's kappa ask who gave a rating. The rest need no column for each of many raters.
    packed = _grid(values, items, _turns(items))
    distinct = len(np.unique(values))
    if ask.options or (distinct <= MAX_CATEGORIES and (ask.points or "nominal" in levels)):
        if count(raters) == 2:
            yield "Cohen's kappa", cohen_kappa(*_grid(values, items, raters).T)
        yield "Fleiss's kappa", fleiss_kappa(packed)
        if count(raters) > MAX_PAIRED_RATERS:
            yield (
                "Light's kappa",
                Estimate(len(packed), reason=f"more than {MAX_PAIRED_RATERS} raters to pair"),
            )
        elif count(raters) > 2:
            yield "Light's kappa", light_kappa(_grid(values, items, raters))
    for level in levels:
        name = f"Krippendorff's alpha ({level})"
        if level == "ratio" and distinct > MAX_RATIO_VALUES:
            yield name, Estimate(len(packed), reason=f"more than {MAX_RATIO_VALUES:,} distinct values")
        else:
            yield name, krippendorff_alpha(packed, level)


def _turns(items: Codes) -> Codes:
    """0 for an item's first rating, 1 for its second, and so on."""
    order = np.argsort(items, kind="stable")
    turns = np.empty_like(items)
    turns[order] = np.arange(len(items)) - np.searchsorted(items[order], items[order])
    return turns


def _grid(values: Floats, rows: Codes, columns: Codes) -> Floats:
    grid = np.full((count(rows), count(columns)), np.nan)
    grid[rows, columns] = values
    return grid


def _headline(key: str, stratum: str, statistics: dict[str, Estimate]) -> str:
    figures = listed(f"{name} was {stated(estimate, DECIMALS)}" for name, estimate in statistics.items())
    return in_stratum(stratum, f"for {named(key)}, {figures}.")
