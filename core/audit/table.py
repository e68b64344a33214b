"""An outside model's scores, from a table."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.audit.sample import Sample
from core.audit.table_covariates import covariate_columns, date_facts, level_of, values_of
from core.audit.variables import as_variables
from core.intake import columns as vocabulary
from core.stats.rows import codes
from core.tables import (
    Table,
    column_name,
    numbers,
    read_table,
    without_repeats,
)
from core.tables.table import excerpt, line_error
from domain.audit import AuditSettings, ScoreColumns
from domain.errors import CoxaError
from domain.records import Split

PATIENT_COLUMNS = ("pid", "subject", "participant", "person_id", "pat_id")
SPLITS = {
    **dict.fromkeys(("train", "training"), Split.TRAIN),
    **dict.fromkeys(("validation", "valid", "val", "dev", "tune", "tuning"), Split.VALIDATION),
    **dict.fromkeys(("test", "testing"), Split.TEST),
}


def sample_from_table(
    path: Path,
    wanted: ScoreColumns,
    settings: AuditSettings,
    *,
    features: Path | None = None,
    encoding: str | None = None,
) -> Sample:
    truth_column, score_columns = (
        column_name(wanted.truth),
        list(dict.fromkeys(map(column_name, wanted.scores))),
    )
    table = read_table(path, encoding=encoding, expected=[truth_column, *score_columns])
    table.require(truth_column, *score_columns)
    if truth_column in score_columns:
        raise CoxaError(f"The column {truth_column} cannot be both the truth and a score.")
    fields, lines = vocabulary.match_columns(table), [row.line for row in table.rows]
    if fields.keys() & set(vocabulary.KEY_FIELDS):
        table = without_repeats(table, table.columns)

    truth, split = _truth(table, truth_column, wanted.positive), _split(table)
    scores = {column: np.array(numbers(table, column), float) for column in score_columns}
    unscored = np.isnan(list(scores.values())).any(axis=0)
    lacking = {"no truth": np.isnan(truth), "no score": unscored & (split == Split.TEST) & ~np.isnan(truth)}
    kept = ~np.any(list(lacking.values()), axis=0)
    table = replace(table, rows=tuple(row for row, stays in zip(table.rows, kept, strict=True) if stays))
    if not table.rows:
        raise CoxaError(f"{table.name} has no row with both a truth and a score.")

    patient_column = _patient_column(table, fields, wanted.patient)
    unit = patient_column or next((fields[name] for name in vocabulary.KEY_FIELDS if name in fields), "")
    patient = codes([level_of(row.cells.get(unit, "")) or f"\n{row.line}" for row in table.rows])
    tested = split[kept] == Split.TEST
    if len(shared := np.intersect1d(patient[tested], patient[~tested])):
        line = table.rows[np.flatnonzero(tested & (patient == shared[0]))[0]].line
        raise line_error(table.name, line, "this test patient is also a training patient; split by patient")

    taken = {truth_column, *score_columns, "split", unit, fields.get("study_date")}
    covariates, settings = covariate_columns(
        table, [each for each in table.columns if each not in taken], fields, settings
    )
    unused = [each for each in table.columns if each not in taken and each not in covariates.values()]
    remarks = {
        "No column names the patient (--patient-column), so cases are taken to be of "
        "different ones.": not patient_column,
        f"Not used: {', '.join(unused)}. To match on one, name it as a patient or a process variable.": bool(
            unused
        ),
    }
    return Sample(
        name=table.name,
        patient=patient,
        fractured=truth[kept] > 0,
        tested=tested,
        held_back=((split == Split.VALIDATION) & ~unscored)[kept],
        scores={name: values[kept] for name, values in scores.items()},
        variables=as_variables(
            date_facts(table, fields.get("study_date"))
            | {name: values_of(table, column, name) for name, column in covariates.items()},
            settings,
        ),
        features=_features(features, len(lines))[np.isin(lines, [row.line for row in table.rows])]
        if features
        else None,
        features_from=features.name if features else "",
        left_out=+Counter({reason: int(rows.sum()) for reason, rows in lacking.items()}),
        remarks=[remark for remark, applies in remarks.items() if applies],
    )


def _patient_column(table: Table, fields: dict[str, str], named: str | None) -> str | None:
    if named:
        table.require(column_name(named))
        return column_name(named)
    return fields.get("patient_id") or next((each for each in PATIENT_COLUMNS if each in table.columns), None)


def _truth(table: Table, column: str, positive: str | None) -> NDArray[np.float64]:
    cells = [level_of(row.cells[column]) for row in table.rows]
    levels = set(cells) - {""}
    listed = excerpt(", ".join(sorted(levels)), limit=100)
    if len(levels) > 2 and not levels <= vocabulary.YES_NO.keys():
        raise CoxaError(
            f"The column {column} holds {listed}; keep two values, and leave the cell of a "
            "doubtful case empty."
        )
    if positive is None:
        if not levels <= vocabulary.YES_NO.keys():
            raise CoxaError(
                f"The column {column} holds {listed}, not 0 and 1; name the positive value (--positive)."
            )
        meanings = vocabulary.YES_NO
    elif (wanted := level_of(positive.strip())) in levels:
        meanings = {level: level == wanted for level in levels}
    else:
        raise CoxaError(f"The column {column} never holds '{positive}'; it holds {listed}.")
    return np.array([meanings.get(cell) for cell in cells], float)


def _split(table: Table) -> NDArray[np.str_]:
    for row in table.rows:
        if (cell := row.cells.get("split", Split.TEST)).casefold() not in SPLITS:
            raise line_error(
                table.name, row.line, f"the split '{excerpt(cell)}' is not train, validation or test"
            )
    return np.array([SPLITS[row.cells.get("split", Split.TEST).casefold()] for row in table.rows], str)


def _features(path: Path, rows: int) -> NDArray[np.float32]:
    try:
        features = np.asarray(np.load(path, allow_pickle=False), np.float32)
    except (ValueError, TypeError, EOFError) as error:
        raise CoxaError(f"{path.name} is not an array of numbers, as numpy.save writes one.") from error
    if features.ndim != 2 or len(features) != rows:
        raise CoxaError(
            f"{path.name} has the shape {features.shape}, and needs a row for each of the table's {rows:,}."
        )
    if not np.isfinite(features).all():
        raise CoxaError(f"{path.name} holds missing or infinite values.")
    return features
