"""The covariates, and what each may be used for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain.audit import AuditSettings
from domain.errors import CoxaError
from domain.wording import bare

type Value = str | float | None
type Column = NDArray[Any]  # numbers with NaN for a missing one, or texts with ""
YES, NO = "yes", "no"
RECORDED = "_recorded"
FEW = 4


class Group(StrEnum):
    PATIENT = "patient"
    PROCESS = "process"
    LATER = "known only later"
    UNSORTED = "not sorted"  # it may be a consequence of the fracture, such as an operation


PREDICTORS = (Group.PATIENT, Group.PROCESS)
DEMOGRAPHICS = ("age", "sex")
EQUIPMENT = ("scanner", "device", "station", "manufacturer")  # the first that is known is "the scanner"
STAFF = ("technician", "radiologist")
_USUAL = {
    Group.PATIENT: "age sex bmi weight_kg pain fall hardware hip hand leg shoulder mixed",
    Group.PROCESS: "scanner device station manufacturer institution department priority laterality view year "
    "weekend hour technician dose dose_area_product exposure_mas waiting_minutes landscape aspect_ratio "
    "megapixels frontal lateral "
    "oblique multiscan",
    Group.LATER: "radiologist reading_minutes signing_minutes",
}
USUAL_GROUPS = {name: group for group, names in _USUAL.items() for name in names.split()}
_NAMED_BY_NUMBER = (*EQUIPMENT, *STAFF, "institution", "department", "priority", "sex")
_MINUTES = (1, 24 * 60)
PLAUSIBLE = {
    "age": (0, 120),
    "bmi": (10, 60),
    "weight_kg": (1, 400),
    **dict.fromkeys(("waiting_minutes", "reading_minutes", "signing_minutes"), _MINUTES),
    **dict.fromkeys(("dose", "dose_area_product", "exposure_mas"), (1e-9, np.inf)),
}


@dataclass(frozen=True)
class Variable:
    name: str
    group: Group
    values: Column
    implausible: int = 0  # values that were taken out

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"

    @property
    def known(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.values) if self.is_numeric else self.values != "")


def as_variables(columns: Mapping[str, Sequence[Value]], settings: AuditSettings) -> list[Variable]:
    """Those that vary, the patient's first."""
    groups = USUAL_GROUPS | chosen_groups(list(columns), settings)
    variables = []
    for name, values in columns.items():
        distinct = set(values) - {None}
        is_numeric = not (name in _NAMED_BY_NUMBER or distinct <= {0, 1} or str in map(type, distinct))
        column = as_column(name, values, numeric=is_numeric)
        group = groups.get(name, Group.UNSORTED)
        recorded = np.array([value is not None for value in values])
        implausible = int((np.isnan(column) & recorded).sum()) if is_numeric else 0
        if 2 * implausible > recorded.sum() > FEW and group in PREDICTORS:
            raise CoxaError(
                f"Most values of {name} lie outside {PLAUSIBLE[name][0]:g} to "
                f"{PLAUSIBLE[name][1]:g}; correct its "
                "unit, or set it aside as known only later."
            )
        if len(np.unique(column[~np.isnan(column)] if is_numeric else column)) > 1:
            variables.append(Variable(name, group, column, implausible))
        # Whether something is recorded at all may give a department away. A category has a level for that.
        if is_numeric and min(recorded.sum(), (~recorded).sum()) > FEW:
            variables.append(Variable(name + RECORDED, group, np.where(recorded, YES, NO)))
    order = {name: place for place, name in enumerate(USUAL_GROUPS)}
    return sorted(
        variables, key=lambda each: (list(Group).index(each.group), order.get(each.name, len(order)))
    )


def chosen_groups(names: Sequence[str], settings: AuditSettings) -> dict[str, Group]:
    spelt = {bare(name): name for name in names}
    lists = {Group.PATIENT: settings.patient, Group.PROCESS: settings.process, Group.LATER: settings.later}
    chosen: dict[str, Group] = {}
    for group, given in ((group, given) for group, listed in lists.items() for given in listed):
        if (name := spelt.get(bare(given))) is None:
            raise CoxaError(
                f"There is no covariate '{given}'; the covariates are {', '.join(sorted(names))}."
            )
        if group in PREDICTORS and USUAL_GROUPS.get(name) is Group.LATER:
            raise CoxaError(f"'{name}' is not known when a film is taken, so it cannot serve as a predictor.")
        if chosen.setdefault(name, group) is not group:
            raise CoxaError(f"The covariate '{name}' is given two groups; choose one.")
    return chosen


def as_column(name: str, values: Sequence[Value], *, numeric: bool) -> Column:
    if numeric:
        numbers = np.array([None if isinstance(value, str) else value for value in values], float)
        low, high = PLAUSIBLE.get(name, (-np.inf, np.inf))
        return np.where((numbers >= low) & (numbers <= high), numbers, np.nan)
    flags: dict[Value, str] = {} if name in _NAMED_BY_NUMBER else {0: NO, 1: YES}
    levels = {value: flags.get(value) or _level(value) for value in set(values)}
    return np.array([levels[value] for value in values], str)


def _level(value: Value) -> str:
    return "" if value is None else value if isinstance(value, str) else f"{value:.15g}"
