"""A stored case's covariates: from its headers, its table's row and its report's indication."""

from collections.abc import Sequence
from datetime import date
from statistics import fmean

from core.audit.variables import Value
from core.reading.site import read_stored
from core.reports.reader import Reader, Status
from core.reports.sections import SectionKind
from db import Case

CATEGORIES = (
    *("scanner", "device", "station", "manufacturer", "institution", "department", "priority"),
    *("laterality", "view", "technician", "radiologist"),
)
QUANTITIES = ("hour", "weight_kg", "dose_area_product", "exposure_mas")
SYMPTOMS = ("pain", "fall")
SATURDAY = 5


def facts_of(case: Case, report: str | None, reader: Reader) -> dict[str, Value]:
    """The table has the last word."""

    def stated(field: str) -> Sequence[str | float]:
        return [film.header[field] for film in case.films if field in film.header]

    facts: dict[str, Value] = {name: " + ".join(sorted(set(map(str, stated(name))))) for name in CATEGORIES}
    numbers = {
        name: fmean(map(float, found)) for name in (*QUANTITIES, "height_m") if (found := stated(name))
    }
    if (height := numbers.pop("height_m", 0)) and "weight_kg" in numbers:
        numbers["bmi"] = numbers["weight_kg"] / height**2
    if case.films:
        rows, columns = case.films[0].rows, case.films[0].columns  # they tell a scanner that no header names
        numbers |= {
            "landscape": float(columns > rows),
            "aspect_ratio": columns / rows,
            "megapixels": rows * columns / 1e6,
        }
    if case.shifted_date:  # by whole weeks; the true year is among the covariates
        numbers["weekend"] = of_the_day(case.shifted_date)["weekend"]
    known = facts | numbers | _symptoms(report or "", reader) | case.covariates
    return {name: value for name, value in known.items() if value != ""}


def of_the_day(day: date) -> dict[str, float]:
    return {"year": day.year, "weekend": float(day.weekday() >= SATURDAY)}


def _symptoms(report: str, reader: Reader) -> dict[str, Value]:
    """From the indication alone, as the rest of a report is written after the film."""
    reading = read_stored(reader, report)
    if all(section.kind is not SectionKind.HISTORY for section in reading.sections):
        return {}
    named = {
        each.concept_id
        for each in reading.mentions
        if each.section is SectionKind.HISTORY and each.status is not Status.NEGATED
    }
    return {symptom: float(symptom in named) for symptom in SYMPTOMS}
