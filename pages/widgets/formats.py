"""How values read on screen. These are the templates' filters."""

from collections.abc import Mapping
from typing import Any

from core.patients import OLDEST_AGE
from db import Prediction
from domain.findings import FractureType, Side

DESCRIPTIONS: dict[FractureType | Side, str] = {
    FractureType.NONE: "No fracture",
    FractureType.NECK: "Femoral neck fracture",
    FractureType.TROCHANTERIC: "Trochanteric fracture",
    FractureType.OTHER: "Other fracture",
    FractureType.UNSPECIFIED: "Fracture, type unclear",
    FractureType.UNKNOWN: "Cannot be told",
    Side.LEFT: "Left",
    Side.RIGHT: "Right",
    Side.BOTH: "Both",
}


def describe(value: FractureType | Side) -> str:
    return DESCRIPTIONS[value]


def finding_name(finding: str) -> str:
    return {"displaced": "Displacement", "grade": "Class"}.get(finding, finding.capitalize())


def headline(prediction: Prediction) -> str:
    is_typed = prediction.fracture in (FractureType.NECK, FractureType.TROCHANTERIC)
    verdict = f"{describe(prediction.fracture)} suspected" if is_typed else prediction.verdict.capitalize()
    return verdict if prediction.side is Side.UNKNOWN else f"{verdict}, {prediction.side}"


def details(prediction: Prediction) -> str:
    displacement = {True: "displaced", False: "not displaced", None: ""}[prediction.displaced]
    arthrosis = {True: "arthrosis", False: "no arthrosis", None: ""}[prediction.arthrosis]
    return " · ".join(filter(None, (displacement, prediction.grade, arthrosis)))


def percent(probability: float) -> str:
    """A model is never quite certain, and rounding should not make it so."""
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


def age_and_sex(covariates: Mapping[str, Any]) -> str:
    age = covariates.get("age")
    years = "" if age is None else f"{age:.0f}{'+' if age >= OLDEST_AGE else ''}"
    return f"{years} {covariates.get('sex', '')}".strip()
