"""A patient's age, from dates that may only stand for "not known"."""

from datetime import date

PLACEHOLDER_YEAR = 1900  # and before: what Excel, databases and anonymisers write for "no date"


def is_placeholder(day: date) -> bool:
    return day.year <= PLACEHOLDER_YEAR


def age_on(day: date | None, born: date | None) -> int | None:
    if day is None or born is None or born > day or is_placeholder(born):
        return None
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))
