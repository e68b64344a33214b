"""A reader study's supporting tables: the test's workings, and each reader's own figures."""

from collections.abc import Mapping

import numpy as np

from core.documents import Cell, Table
from core.stats import proportion
from core.stats.readers import ReaderStudy, reader_auc
from core.studies.protocol import Ask
from core.studies.results.readings import Readings
from core.studies.results.section import p_cell, table

DECIMALS = 4


def anova_tables(figures: Mapping[str, ReaderStudy]) -> list[Table]:
    tests = [
        (name, each.f, each.df1, each.df2, p_cell(each.p), each.reason and f"not estimable ({each.reason})")
        for name, each in figures.items()
    ]
    covariances = [
        (name, each.var_error, each.cov1, each.cov2, each.cov3)
        for name, each in figures.items()
        if each.var_error is not None
    ]
    test_note = "Whether any treatments differ, with readers and cases both random. p is uncorrected."
    covariance_note = (
        "From the jackknife over cases. Cov1: one reader, two treatments. Cov2: two readers, one treatment. "
        "Cov3: two readers, two treatments."
    )
    return [
        *table(
            "Obuchowski-Rockette-Hillis",
            ("Measure", "F", "df1", "df2", "p", "Remark"),
            tests,
            test_note,
            DECIMALS,
        ),
        *table(
            "Error covariances",
            ("Measure", "Var error", "Cov1", "Cov2", "Cov3"),
            covariances,
            covariance_note,
            8,
        ),
    ]


def by_reader_table(readings: Readings, score: Ask, call: Ask | None) -> list[Table]:
    scores, calls, truth = readings.array(score), readings.array(call) if call else None, readings.truth
    rows: list[tuple[Cell, ...]] = []
    for place, reader in enumerate(readings.readers):
        for index, treatment in enumerate(readings.treatments):
            shares: list[Cell] = [None, None]
            if calls is not None:
                called = calls[index, place]
                classes = (side & np.isfinite(called) for side in (truth, ~truth))
                shares = [proportion((called == truth)[cases], np.flatnonzero(cases)) for cases in classes]
            rows.append((reader, treatment, reader_auc(truth, scores[index, place]), *shares))
    note = "DeLong's intervals for the AUC" + (", Wilson's for the shares." if call else ".")
    return table(
        "Readers", ("Reader", "Treatment", "AUC", "Sensitivity", "Specificity"), rows, note, DECIMALS
    )
