"""The groups that a case falls into, for a model's figures by subgroup."""

from collections.abc import Iterable

from db import Case

AGE_BANDS = ((65, "under 65"), (80, "65 to 79"), (float("inf"), "80 and over"))
BODY_PARTS, VIEWS = ("hip", "hand", "leg", "shoulder"), ("frontal", "lateral", "oblique")
SQUARE = 1.15  # the longer side over the shorter, up to which a film counts as square


def subgroups(case: Case) -> dict[str, str]:
    """Only those that are known."""
    facts = case.covariates

    def of_films(field: str) -> str:
        return _joined(str(film.header[field]) for film in case.films if film.header.get(field))

    def flagged(names: Iterable[str]) -> str:
        return _joined(name for name in names if facts.get(name))

    groups = {
        "sex": facts.get("sex"),
        "age": next(band for below, band in AGE_BANDS if facts["age"] < below) if "age" in facts else None,
        "scanner": facts.get("scanner") or of_films("scanner"),
        "department": facts.get("department") or of_films("department"),
        "shows a hip": {0: "no", 1: "yes"}.get(facts.get("hip", -1)),
        "body part": flagged(BODY_PARTS),
        "view": flagged(VIEWS) or of_films("view"),
        "hardware": {0: "no", 1: "yes"}.get(facts.get("hardware", -1)),
        "film shape": _joined(
            "tall"
            if film.rows > SQUARE * film.columns
            else "wide"
            if film.columns > SQUARE * film.rows
            else "square"
            for film in case.films
        ),
    }
    return {name: str(value) for name, value in groups.items() if value}


def _joined(values: Iterable[str]) -> str:
    return " + ".join(sorted(set(values)))
