"""The paper's cleaning of covariates. It is learnt from some rows, and applies to any."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from core.audit.variables import NO, PREDICTORS, STAFF, YES, Column, Variable
from core.stats.rows import Floats

OTHER, MISSING = "(other)", "(missing)"
STAFF_LEVELS, MOST_LEVELS = 3, 20
RARE_CASES, RARE_SHARE = 5, 0.005
MOST_DEVIATIONS = 5  # beyond which a number no longer moves a prediction
BMI = "bmi"


class Scale(BaseModel, frozen=True):
    median: float
    mean: float
    deviation: float
    span: float


class Cleaning(BaseModel, frozen=True):
    scales: dict[str, Scale]
    levels: dict[str, list[str]]  # the commonest first, and then OTHER and MISSING
    bmi_from: list[str] = []
    bmi_weights: list[float] = []

    @classmethod
    def learn(cls, variables: Sequence[Variable], rows: NDArray[np.bool_]) -> Cleaning:
        known = {each.name: each.values[rows & each.known] for each in variables}
        plain = cls(
            scales={each.name: _scale(known[each.name]) for each in variables if each.is_numeric},
            levels={
                each.name: _levels(each.name, known[each.name]) for each in variables if not each.is_numeric
            },
        )
        bmi = next((each for each in variables if each.name == BMI and each.is_numeric), None)
        others = [each for each in variables if each is not bmi and each.group in PREDICTORS]
        if bmi is None or not others or not len(known[BMI]):
            return plain
        design = plain.design(plain.clean({each.name: each.values[rows & bmi.known] for each in others}))
        # A slight ridge, as the levels of a category add up to a constant.
        gram = design.T @ design + np.eye(design.shape[1])
        weights = np.linalg.solve(gram, design.T @ (known[BMI] - plain.scales[BMI].mean))
        return plain.model_copy(
            update={"bmi_from": [each.name for each in others], "bmi_weights": weights.tolist()}
        )

    def clean(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        """Numbers without gaps, and categories as the positions of their levels."""
        cleaned = {
            name: np.nan_to_num(column, nan=self.scales[name].median)
            if name in self.scales
            else _positions(column, self.levels[name])
            for name, column in columns.items()
        }
        if self.bmi_from and BMI in columns:
            expected = self.design({name: cleaned[name] for name in self.bmi_from}) @ self.bmi_weights
            cleaned[BMI] = np.where(np.isnan(columns[BMI]), self.scales[BMI].mean + expected, columns[BMI])
        return cleaned

    def block(self, name: str, cleaned: Column) -> Floats:
        """A variable's columns in a regression."""
        if scale := self.scales.get(name):
            return np.asarray((cleaned[:, None] - scale.mean) / scale.deviation).clip(
                -MOST_DEVIATIONS, MOST_DEVIATIONS
            )
        return np.asarray(np.eye(len(self.levels[name]))[cleaned])

    def design(self, cleaned: Mapping[str, Column]) -> Floats:
        return np.hstack([self.block(name, column) for name, column in cleaned.items()])

    def binarised(self, variable: Variable) -> tuple[str, Floats]:
        """Its label, and 1 or 0 for each row; NaN where it is missing, or neither of the commonest levels."""
        name, values = variable.name, variable.values
        if scale := self.scales.get(name):
            is_highest = not (values > scale.median).any()
            above = values >= scale.median if is_highest else values > scale.median
            label = f"{name} {'from' if is_highest else 'over'} {scale.median:.4g}"
            return label, np.where(variable.known, above, np.nan)
        first, second = self.levels[name][:2]
        if set(np.unique(values)) <= {YES, NO, ""} and {YES, NO} <= set(values):
            first, second = YES, NO
        if second == OTHER or first == OTHER:
            return f"{name}: {first} against the rest", (_positions(values, self.levels[name]) == 0) * 1.0
        label = name if (first, second) == (YES, NO) else f"{name}: {first} against {second}"
        return label, np.select([values == first, values == second], [1.0, 0.0], np.nan)


def _scale(values: Floats) -> Scale:
    if not len(values):
        return Scale(median=0, mean=0, deviation=1, span=1)
    return Scale(
        median=np.median(values), mean=values.mean(), deviation=values.std() or 1, span=np.ptp(values) or 1
    )


def _levels(name: str, values: Column) -> list[str]:
    levels, counts = np.unique(values, return_counts=True)
    ranked = np.argsort(-counts, kind="stable")[: STAFF_LEVELS if name in STAFF else MOST_LEVELS]
    # A rare level may point at someone, and a report prints it. A rare yes does not, and must not be pooled.
    least = 1 if set(levels) <= {YES, NO} else max(RARE_CASES, RARE_SHARE * len(values))
    common = ranked[counts[ranked] >= least]
    return [*levels[common].tolist(), OTHER, MISSING]


def _positions(column: Column, levels: Sequence[str]) -> Column:
    positions = np.where(column == "", len(levels) - 1, len(levels) - 2)
    for position, level in enumerate(levels[:-2]):
        positions[column == level] = position
    return positions
