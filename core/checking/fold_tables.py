"""The user's own folds."""

import numpy as np

from core.tables import Table, numbers
from core.tables.table import line_error
from domain.errors import CoxaError
from models.checking.folds import HELD_OUT, Folds, seeded_folds
from models.checking.predictors import Flags, Indices

OUTER, INNER = "outer", "inner_of_outer"
MAX_FOLDS = 10


def given_folds(table: Table, labels: Flags, patients: Indices, seed: int) -> Folds:
    """Inner folds that the table does not give are seeded."""
    names, outer = np.unique(_fold_numbers(table, OUTER, np.ones_like(labels)), return_inverse=True)
    if not 3 <= len(names) <= MAX_FOLDS:
        raise CoxaError(f"{table.name} has {len(names):,} outer folds; 3 to {MAX_FOLDS} are needed.")
    if any(column.startswith(INNER) for column in table.columns):
        inner = np.full((len(names), len(labels)), HELD_OUT)
        for fold, name in enumerate(names):
            inner[fold, outer != fold] = _fold_numbers(table, f"{INNER}{name}", outer != fold)
        folds = Folds(outer, inner)
    else:
        folds = seeded_folds(labels, patients, seed, outer)
    for each in (folds.outer, *folds.inner):
        if len(set(zip(patients, each, strict=True))) > len(set(patients)):
            raise CoxaError(f"{table.name} puts one patient's reports in different folds.")
    return folds


def _fold_numbers(table: Table, column: str, rows: Flags) -> list[int]:
    found = []
    for row, number, is_wanted in zip(table.rows, numbers(table, column), rows, strict=True):
        if is_wanted:
            if number not in range(MAX_FOLDS + 1):
                raise line_error(table.name, row.line, f"{column} must be a whole number up to {MAX_FOLDS}")
            found.append(int(number or 0))
    return found
