"""Cases or views with what was said of them, as parallel columns."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.evaluation.calls import (
    NO_CALL,
    Probabilities,
    can_judge_type,
    labelled,
    most_probable,
    p_fracture,
    verdict_call,
)
from core.evaluation.scores import ScoredCase, Scores
from core.stats.calls import Flags
from core.stats.jackknife import Jackknife
from core.stats.ranking import clustered_auc
from core.stats.rows import Codes, Floats, codes
from domain.findings import FractureType

type Row = tuple[ScoredCase, Probabilities, FractureType]


@dataclass(frozen=True)
class Outcomes:
    patient: Codes
    truth: NDArray[np.str_]
    call: NDArray[np.str_]
    p_fracture: Floats  # NaN when refused
    type_is_judged: Flags

    def __len__(self) -> int:
        return len(self.patient)

    def __getitem__(self, rows: NDArray[Any]) -> Outcomes:
        return Outcomes(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def fractured(self) -> Flags:
        return np.asarray(self.truth != FractureType.NONE)

    @property
    def assessed(self) -> Flags:
        return np.asarray(~np.isnan(self.p_fracture))

    @property
    def covered(self) -> Flags:
        return np.asarray(self.call != NO_CALL)

    @property
    def negative(self) -> Flags:
        return np.asarray(self.call == FractureType.NONE)

    @property
    def positive(self) -> Flags:
        return self.covered & ~self.negative

    @property
    def right(self) -> Flags:
        """As fracture against none."""
        return np.where(self.fractured, self.positive, self.negative)

    @property
    def right_in_type(self) -> Flags:
        return np.asarray(self.truth == self.call)

    @property
    def ranking(self) -> Floats:
        """A refused case loses against every other, so that refusing can never raise the AUC."""
        return np.where(self.assessed, self.p_fracture, np.where(self.fractured, -1.0, 2.0))

    def auc(self, strata: NDArray[Any] | None = None) -> Jackknife:
        return clustered_auc(self.fractured, self.ranking, self.patient, strata)


def by_verdict(scores: Scores) -> Outcomes:
    return _outcomes(scores, [(case, case.probabilities, verdict_call(case)) for case in labelled(scores)])


def by_most_probable(scores: Scores, readings: Sequence[tuple[ScoredCase, Probabilities]]) -> Outcomes:
    return _outcomes(scores, [(case, chances, most_probable(chances)) for case, chances in readings])


def _outcomes(scores: Scores, rows: Sequence[Row]) -> Outcomes:
    return Outcomes(
        codes([case.patient for case, _, _ in rows]),
        np.array([case.truth.value for case, _, _ in rows], str),
        np.array([call.value for _, _, call in rows], str),
        np.array([p_fracture(chances) if chances else np.nan for _, chances, _ in rows], float),
        np.array([can_judge_type(case.truth, call, scores.classes) for case, _, call in rows], bool),
    )
