"""The covariates in an outside model's table."""

from collections.abc import Sequence
from dataclasses import replace

from core.audit.facts import of_the_day
from core.audit.variables import STAFF, USUAL_GROUPS, Value
from core.intake import columns as vocabulary
from core.intake.covariates import plain_ages
from core.tables import (
    Table,
    dates,
    is_missing,
    is_numeric,
    numbers,
)
from core.tables.table import excerpt
from domain.audit import AuditSettings
from domain.errors import CoxaError
from domain.wording import bare

SYNONYMS = {
    **dict.fromkeys(("site", "hospital", "centre", "center", "institution_name"), "institution"),
    **dict.fromkeys(("scanner_model", "manufacturer_model_name", "machine"), "scanner"),
    **dict.fromkeys(("device_serial_number", "device_model"), "device"),
    "station_name": "station",
    "institutional_department_name": "department",
    "view_position": "view",
    "operators_name": "technician",
}


def level_of(cell: str) -> str:
    return (
        ""
        if is_missing(cell) or cell.casefold() in vocabulary.UNKNOWN
        else cell.casefold().removesuffix(".0").removesuffix(",0")
    )


def date_facts(table: Table, column: str | None) -> dict[str, Sequence[Value]]:
    days = dates(table, column, order=None) if column else []
    facts = [of_the_day(day) if day else {} for day in days]
    return {name: [each.get(name) for each in facts] for name in set().union(*facts)}


def covariate_columns(
    table: Table, columns: Sequence[str], fields: dict[str, str], settings: AuditSettings
) -> tuple[dict[str, str], AuditSettings]:
    """The column of each that is known by its name or was asked for; and the settings, in those names."""
    meaning = {column: field for field, column in fields.items() if field in USUAL_GROUPS}
    names = {column: meaning.get(column, column) for column in columns}
    names |= {
        column: name for column, name in SYNONYMS.items() if column in names and name not in names.values()
    }
    spelt = {bare(each): name for column, name in names.items() for each in (name, column)}

    def renamed(listed: Sequence[str]) -> tuple[str, ...]:
        if absent := next((each for each in listed if bare(each) not in spelt), None):
            raise CoxaError(
                f"{table.name} has no covariate '{absent}'; it has {excerpt(', '.join(columns), 300)}."
            )
        return tuple(spelt[bare(each)] for each in listed)

    patient, process, later = map(renamed, (settings.patient, settings.process, settings.later))
    used = {
        name: column for column, name in names.items() if name in (*USUAL_GROUPS, *patient, *process, *later)
    }
    return used, replace(settings, patient=patient, process=process, later=later)


def values_of(table: Table, column: str, name: str) -> Sequence[Value]:
    if name in STAFF:  # the report must not name them
        staff = [level_of(row.cells[column]) for row in table.rows]
        numbered = {
            each: f"no. {number}" for number, each in enumerate(dict.fromkeys(filter(None, staff)), 1)
        }
        return list(map(numbered.get, staff))
    if name == "age":
        return plain_ages(table, column)
    if name in vocabulary.NUMBER_FIELDS or is_numeric(table, column):
        return numbers(table, column)
    cells = [row.cells[column] for row in table.rows]
    spelt = {level_of(cell): cell for cell in reversed(cells)}  # "GE" and "ge" are one level
    meanings: dict[str, Value] = {**spelt, "": None}
    if name == "sex":
        meanings |= vocabulary.SEXES
    elif spelt.keys() <= {"", *vocabulary.YES_NO}:
        meanings |= {word: float(yes) for word, yes in vocabulary.YES_NO.items()}
    return [meanings[level_of(cell)] for cell in cells]
