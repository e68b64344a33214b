"""Subqueries that several subjects share. The scalar ones are correlated on Case."""

from sqlalchemy import ColumnElement, ScalarSelect, Select, exists, func, or_, select
from sqlalchemy.orm import aliased

from db import Case, Item, Participant, Prediction, StoredFilm, Study, Text
from db.screening import Screening
from domain.records import StudyState, TextKind


def current_prediction_id(*, out_of_fold: bool = False) -> ScalarSelect[int]:
    """A cross-validation's predictions are kept apart, for studies."""
    any_prediction = aliased(Prediction)
    is_of_the_kind = any_prediction.fold.is_not(None) if out_of_fold else any_prediction.fold.is_(None)
    newest = select(func.max(any_prediction.id)).where(any_prediction.case_id == Case.id, is_of_the_kind)
    return newest.correlate(Case).scalar_subquery()


def current_text_id(kind: TextKind) -> ScalarSelect[int]:
    any_text = aliased(Text)
    newest = select(func.max(any_text.id)).where(any_text.case_id == Case.id, any_text.kind == kind)
    return newest.correlate(Case).scalar_subquery()


def film_count() -> ScalarSelect[int]:
    return select(func.count()).where(StoredFilm.case_id == Case.id).correlate(Case).scalar_subquery()


def is_screened() -> ColumnElement[bool]:
    """Whether a StoredFilm may be shown."""
    return exists().where(Screening.digest == StoredFilm.digest, Screening.passed).correlate(StoredFilm)


def awaits_screening() -> ColumnElement[bool]:
    """Whether a case has a film that may not be shown yet."""
    return Case.films.any(~is_screened())


def unscreened_cases() -> Select[int]:
    """All that `awaits_screening`, found in one pass over the films."""
    waiting = select(StoredFilm.digest).except_(select(Screening.digest).where(Screening.passed))
    return select(StoredFilm.case_id).where(StoredFilm.digest.in_(waiting)).correlate(None)


def lacks_prediction() -> ColumnElement[bool]:
    """Whether a case has films that its current prediction, outer-joined by the caller, has not seen."""
    return func.coalesce(Prediction.films_seen, 0) != film_count()


def blinded_parts(user_id: int) -> Select[Participant]:
    """Where this user has yet to finish in a blinded study."""
    return (
        select(Participant)
        .join(Study)
        .where(
            or_(Participant.user_id == user_id, Participant.viewer_id == user_id),
            Participant.finished_at.is_(None),
            ~Participant.revoked,
            or_(Study.state == StudyState.OPEN, Participant.adjudicator),
            Study.protocol["show"]["blinded"].as_boolean(),
        )
    )


def hidden_cases(user_id: int) -> Select[int]:
    """Any of a study's cases may yet come their way, so all are hidden."""
    studies = blinded_parts(user_id).with_only_columns(Participant.study_id)
    return select(Item.case_id).where(Item.study_id.in_(studies)).correlate(None)
