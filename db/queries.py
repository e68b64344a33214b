"""Subqueries, correlated on Case, that several subjects share."""

from sqlalchemy import ColumnElement, ScalarSelect, func, select
from sqlalchemy.orm import aliased

from db import Case, Prediction, StoredFilm, Text
from domain.records import TextKind


def current_prediction_id() -> ScalarSelect[int]:
    any_prediction = aliased(Prediction)
    newest = select(func.max(any_prediction.id)).where(any_prediction.case_id == Case.id)
    return newest.correlate(Case).scalar_subquery()


def current_text_id(kind: TextKind) -> ScalarSelect[int]:
    any_text = aliased(Text)
    newest = select(func.max(any_text.id)).where(any_text.case_id == Case.id, any_text.kind == kind)
    return newest.correlate(Case).scalar_subquery()


def film_count() -> ScalarSelect[int]:
    return select(func.count()).where(StoredFilm.case_id == Case.id).correlate(Case).scalar_subquery()


def lacks_prediction() -> ColumnElement[bool]:
    """Whether a case has films that its current prediction, outer-joined by the caller, has not seen."""
    return func.coalesce(Prediction.films_seen, 0) != film_count()
