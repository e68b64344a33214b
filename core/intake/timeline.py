"""A table's dates and times. Only the day, the hour, the age and the minutes between steps go further."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property

from core.tables import Table, dates, has_date, shown_order, times
from domain.ages import age_on, is_placeholder
from domain.dates import DateOrder

# Each step's column of times, and the column that has its day if that one does not.
STEPS = {
    "order_time": "order_date",
    "acquisition_time": "study_date",
    "reading_time": "reading_date",
    "signing_time": "signing_date",
}
# As Badgeley et al. count them: both readings from the acquisition.
INTERVALS = {
    "waiting_minutes": ("order_time", "acquisition_time"),
    "reading_minutes": ("acquisition_time", "reading_time"),
    "signing_minutes": ("acquisition_time", "signing_time"),
}


@dataclass(frozen=True)
class Step:
    days: Sequence[date | None]
    clocks: Sequence[time | None]

    def moments(self) -> list[datetime | None]:
        return [
            datetime.combine(day, clock) if day and clock and not is_placeholder(day) else None
            for day, clock in zip(self.days, self.clocks, strict=True)
        ]


class Timeline:
    def __init__(self, table: Table, columns: Mapping[str, str], order: DateOrder | None) -> None:
        self._table, self._columns, self._order = table, columns, order
        self._steps = {name: self._step(name) for name in STEPS}

    @property
    def examination_days(self) -> Sequence[date | None]:
        return self._steps["acquisition_time"].days

    def covariates(self) -> dict[str, Sequence[float | None]]:
        moments = {name: step.moments() for name, step in self._steps.items()}
        found: dict[str, Sequence[float | None]] = {
            name: list(map(_minutes, moments[start], moments[end], strict=True))
            for name, (start, end) in INTERVALS.items()
        }
        found["hour"] = [clock.hour if clock else None for clock in self._steps["acquisition_time"].clocks]
        if self._columns.keys() & {"age", "birth_date"} == {"birth_date"} and any(self.examination_days):
            births = self._days(self._columns["birth_date"])
            found["age"] = list(map(age_on, self.examination_days, births, strict=True))
        return {name: values for name, values in found.items() if any(value is not None for value in values)}

    def unused_columns(self) -> list[str]:
        """A time without its day gives no interval: a report may be signed days later."""
        acquired = any(self._steps["acquisition_time"].moments())
        return [
            self._columns[field]
            for name, day in STEPS.items()
            if name != "acquisition_time" and not (acquired and any(self._steps[name].moments()))
            for field in (name, day)
            if field in self._columns
        ]

    def _step(self, name: str) -> Step:
        of_time, of_day = self._columns.get(name), self._columns.get(STEPS[name])
        nothing = [None] * len(self._table.rows)
        days = self._days(of_day) if of_day else nothing
        clocks = times(self._table, column) if (column := of_time or of_day) else nothing
        if of_time and any(has_date(row.cells[of_time]) for row in self._table.rows):
            days = [own or other for own, other in zip(self._days(of_time), days, strict=True)]
        return Step(days, clocks)

    def _days(self, column: str) -> list[date | None]:
        return dates(self._table, column, order=self._order, in_doubt=self._shown_order)

    @cached_property
    def _shown_order(self) -> DateOrder | None:
        """One system wrote all the columns."""
        dated = (*STEPS, *STEPS.values(), "birth_date")
        return shown_order(self._table, [self._columns[name] for name in dated if name in self._columns])


def _minutes(start: datetime | None, end: datetime | None) -> float | None:
    """None where the steps are out of order, as when an order is entered after the fact."""
    if start is None or end is None:
        return None
    if not (start.tzinfo and end.tzinfo):
        start, end = start.replace(tzinfo=None), end.replace(tzinfo=None)
    return round((end - start).total_seconds() / 60, 1) if start <= end else None
