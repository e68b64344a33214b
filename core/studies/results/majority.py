"""Yes/no questions by rater and by majority, as in Tariq et al.'s Table 4."""

from typing import NamedTuple

import numpy as np

from core.documents import Cell
from core.stats import Estimate, proportion
from core.stats.rows import answered
from core.studies.protocol import Ask
from core.studies.results.charts import interval_chart
from core.studies.results.sample import Sample, Study
from core.studies.results.section import Section, table
from core.studies.results.summaries import MAX_IN_HEADLINE, ORIGINAL_WRONG, by_finding
from core.studies.results.wording import in_stratum, joined, named, per_cent, stated
from domain.records import QuestionKind
from domain.wording import counted

ALL = "all"


class Majority(NamedTuple):
    items: int
    yes: int
    no: int
    ties: int
    share: Estimate  # of the items, in per cent


def majority_section(study: Study) -> Section:
    shared = len(set(study.sample.items)) < len(study.sample)
    # With one expert for each case, the table of flagged originals says it all.
    asks = [ask for ask in study.questions(QuestionKind.YES_NO) if shared or ask.key != ORIGINAL_WRONG]
    if not asks:
        return Section()
    parts = {name: by_finding(group) if shared else {} for name, group in study.groups.items()}
    majorities = {
        (ask.key, name, finding): _majority(part, ask)
        for ask in (asks if shared else ())
        for name, group in study.groups.items()
        for finding, part in ({ALL: group} | parts[name]).items()
    }
    by_rater = [
        (ask.key, name, finding, *counts)
        for ask in asks
        for name, group in study.groups.items()
        for finding, part in (parts[name] or {"": group}).items()
        for counts in _by_rater(part, ask)
    ]
    keys = ("Question", study.group_noun, "Finding")
    note = "Items by what most of their raters answered. A tie is neither, but counts among the items."
    overall = [(key, name, found) for (key, name, finding), found in majorities.items() if finding == ALL]
    return Section(
        [] if study.arms else [_headline(*each) for each in overall[:MAX_IN_HEADLINE]],
        [
            *table(
                "Majority",
                (*keys, "Items", "Yes", "No", "Ties", "Yes (per cent)"),
                [(*key, *found) for key, found in majorities.items()],
                note,
                decimals=1,
            ),
            *table("Yes answers by rater", (*keys, "Rater", "Yes", "Out of"), by_rater),
        ],
        interval_chart(
            "Items with a majority for yes",
            "Per cent of items",
            [(joined(*key), found.share) for key, found in majorities.items()],
        ),
    )


def _majority(sample: Sample, ask: Ask) -> Majority:
    answers, items, patients = answered(sample.values(ask), sample.items, sample.patients)
    _, first_rows, items = np.unique(items, return_index=True, return_inverse=True)
    lead = np.bincount(items, 2 * answers - 1)
    yes, no, ties = (int(side.sum()) for side in (lead > 0, lead < 0, lead == 0))
    return Majority(len(lead), yes, no, ties, per_cent(proportion(lead > 0, patients[first_rows])))


def _by_rater(sample: Sample, ask: Ask) -> list[tuple[Cell, ...]]:
    answers, raters = answered(sample.values(ask), sample.raters)
    names = sorted({rating.rater.code for rating in sample.ratings})
    yes, given = np.bincount(raters, answers, len(names)), np.bincount(raters, minlength=len(names))
    return [(name, int(yes[at]), int(given[at])) for at, name in enumerate(names) if given[at]]


def _headline(key: str, stratum: str, found: Majority) -> str:
    return in_stratum(
        stratum,
        f"the majority answered yes to {named(key)} for {found.yes:,} of {counted(found.items, 'item')}, "
        f"or {stated(found.share, 1, '%', n=False)}, with {counted(found.ties, 'tie')}.",
    )
