"""The statistics that Paalvast et al. report, for comparison with that paper."""

from itertools import combinations

import numpy as np

from core.documents import Cell, Table
from core.stats.classical import Test, coefficient_of_variation, mann_whitney, shapiro_wilk, spearman
from core.stats.rows import Floats
from core.studies.results.sample import Sample, Study
from core.studies.results.section import Section, p_cell, table
from core.studies.results.summaries import ORIGINAL_WRONG
from domain.records import QuestionKind

MAX_CORRELATED = 6  # the pairs grow with the square, and each is a bootstrap
LENGTH = "text length"
OVER_RATERS = "Intervals are bootstraps over raters, and tend to be too narrow when raters are few."


def classical_section(study: Study) -> Section:
    scales = [ask for ask in study.numeric if ask.kind is not QuestionKind.YES_NO]
    cells = [(ask, name, group) for ask in scales for name, group in study.groups.items()]
    variation = [
        (ask.key, name, coefficient_of_variation(group.values(ask), group.raters))
        for ask, name, group in cells
    ]
    normality = [(ask.key, name, *_cells(shapiro_wilk(group.values(ask)))) for ask, name, group in cells]
    keys = ("Question", study.group_noun)
    spread = f"The standard deviation over the mean. {OVER_RATERS}"
    not_normal = "A small p says that the ratings are not normally distributed, as is usual on a short scale."
    return Section(
        tables=[
            *_rank_tests(study),
            *table("Shapiro-Wilk", (*keys, "n", "W", "p", "Remark"), normality, not_normal, decimals=3),
            *table("Coefficient of variation", (*keys, "Coefficient"), variation, spread),
            *_correlations(study),
        ]
    )


def _cells(test: Test) -> tuple[Cell, ...]:
    remark = f"not estimable ({test.reason})" if test.statistic is None else test.reason
    return test.n, test.statistic, p_cell(test.p), remark


def _rank_tests(study: Study) -> list[Table]:
    rows = []
    for ask in study.numeric:
        for arm in study.arms[1:]:
            reference, other = (study.groups[name].answers(ask) for name in (study.arms[0], arm))
            found = _cells(mann_whitney(reference, other))[1:]
            rows.append((ask.key, study.arms[0], arm, len(reference), len(other), *found))
    columns = ("Question", "Reference", "Arm", "Reference n", "Arm n", "U", "p", "Remark")
    note = (
        "U is the reference's; p is two-sided and uncorrected. This test ignores that raters and cases "
        "repeat, so its p can mislead, and a large p does not show equivalence."
    )
    return table("Mann-Whitney U", columns, rows, note, decimals=1)


def _correlations(study: Study) -> list[Table]:
    rows, asks = [], [ask for ask in study.numeric if ask.key != ORIGINAL_WRONG]
    for stratum, sample in study.strata.items():
        columns = {ask.key: sample.values(ask) for ask in asks[:MAX_CORRELATED]}
        if np.isfinite(lengths := _lengths(study, sample)).any():
            columns[LENGTH] = lengths
        for first, second in combinations(columns, 2):
            # Length belongs to the text, so new raters of the same texts would hardly move its correlation.
            clusters = sample.patients if second == LENGTH else sample.raters
            rows.append((stratum, first, second, spearman(columns[first], columns[second], clusters)))
    note = f"Spearman's rank correlation. {OVER_RATERS}"
    if study.arms:
        note += " The arms are pooled."
    if any(row[2] == LENGTH for row in rows):
        note += " Length is the number of words in the judged text; its bootstraps are over patients."
    if len(asks) > MAX_CORRELATED:
        note += f" Only the first {MAX_CORRELATED} questions are correlated."
    return table("Correlations", ("Stratum", "Question", "With", "Correlation"), rows, note)


def _lengths(study: Study, sample: Sample) -> Floats:
    """Where several texts are shown, the one that is judged is the last arm's."""
    last_arm = study.protocol.arms[-1].name if study.protocol.arms else ""
    items = {rating.item.code: rating.item for rating in sample.ratings}
    words = {
        code: len(text.body.split())
        for code, item in items.items()
        for text in item.texts
        if text.arm == (item.arm or last_arm)
    }
    return np.array([words.get(rating.item.code, np.nan) for rating in sample.ratings], float)
