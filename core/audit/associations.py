"""The covariates, and which of them go with a fracture."""

from collections.abc import Iterator

import numpy as np

from core.audit.sample import Sample
from core.audit.variables import Group
from core.documents import Block, Cell, Heading, Paragraph, PValue, Table
from core.stats import Estimate
from core.stats.association import odds_ratio
from core.stats.rows import Codes


def odds_ratios(sample: Sample, rows: Codes) -> dict[str, tuple[Estimate, float | None]]:
    return {
        label: odds_ratio(flags[known] > 0, sample.fractured[known], sample.patient[known])
        for label, flags in sample.binarised.items()
        for known in [rows[~np.isnan(flags[rows])]]
    }


def association_section(sample: Sample) -> Iterator[Block]:
    if not sample.variables:
        return
    yield Heading("Covariates")
    if unsorted := sample.names(Group.UNSORTED):
        yield Paragraph(
            f"Described, but neither matched on nor predicted from: {', '.join(unsorted)}. If one was known "
            "when the film was taken, name it as a patient or a process variable.",
            "warning",
        )
    overall = odds_ratios(sample, np.arange(len(sample.fractured)))
    rows: list[list[Cell]] = [
        [label, each.group, int((~each.known).sum()), each.implausible, estimate, _p(p)]
        for each, (label, (estimate, p)) in zip(sample.variables, overall.items(), strict=True)
    ]
    yield Table(
        "Association with fracture",
        ("Covariate", "Group", "Missing", "Of which implausible", "Odds ratio", "Fisher's p"),
        rows,
        "Over all cases. A number is cut at its median, and a category keeps its two commonest "
        "levels. Fisher's "
        "test takes cases as independent and is not adjusted for their number; the interval allows "
        "for patients.",
    )
    if sample.scanner:
        yield _by_scanner(sample, sample.scanner)


def _by_scanner(sample: Sample, scanner: str) -> Table:
    rows: list[list[Cell]] = [
        [level, label, estimate, _p(p)]
        for level in sample.cleaning.levels[scanner][:-2]
        for label, (estimate, p) in odds_ratios(
            sample, np.flatnonzero(sample.columns[scanner] == level)
        ).items()
        if p is not None
    ]
    note = "Rare scanners are left out, and so is a covariate that does not vary on a scanner."
    return Table(
        "Association on each scanner", ("Scanner", "Covariate", "Odds ratio", "Fisher's p"), rows, note
    )


def _p(p: float | None) -> PValue | None:
    return None if p is None else PValue(p)
