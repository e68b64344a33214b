"""The list of cases as one reviewer sees it. Cases are in the order of their codes, which tells nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Select, exists, func, or_, select

from core.patients import goes_by
from core.studies.review.study import review_study
from core.workspace import Workspace
from db import Case, Patient, Prediction, StoredFilm, Submission, Text
from db.queries import (
    awaits_screening,
    current_prediction_id,
    current_text_id,
    film_count,
    hidden_cases,
    lacks_prediction,
    unscreened_cases,
)
from domain.people import Person, Right
from domain.records import TextKind
from domain.verdicts import Verdict

PAGE_SIZE = 50
# Built once: that takes longer than running a query with them.
_IS_CURRENT, _AWAITS_SCREENING = Prediction.id == current_prediction_id(), awaits_screening()


class Status(StrEnum):
    ALL = "All"
    TO_DO = "To do"
    RATED = "Rated"


@dataclass(frozen=True)
class Filter:
    search: str = ""
    status: Status = Status.ALL
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Line:
    case: Case
    patient: str | None
    films: int
    prediction: Prediction | None
    report: str | None
    rated: bool
    to_do: bool
    unscreened: bool


@dataclass(frozen=True)
class Tally:
    cases: int
    rated: int
    to_do: int
    unpredicted: int
    unscreened: int = 0


class Worklist:
    def __init__(self, workspace: Workspace, person: Person, chosen: Filter) -> None:
        person.require(Right.REVIEW)
        self._workspace, self._filter = workspace, chosen
        self._visible = Case.id.not_in(hidden_cases(person.id))
        self._rated = exists().where(
            Submission.case_id == Case.id,
            Submission.user_id == person.id,
            Submission.study_id == review_study(workspace).id,
            Submission.prediction_id.is_not_distinct_from(Prediction.id),
        )
        # Without films, or with a refusal, there is nothing to rate, now or later.
        self._unrated = (
            or_(Prediction.p_fracture.is_not(None), Prediction.id.is_(None) & Case.films.any()) & ~self._rated
        )
        self._to_do = self._unrated & ~_AWAITS_SCREENING

    def tally(self) -> Tally:
        """Over all cases, whatever the filter."""
        unscreened = Case.id.in_(unscreened_cases())
        conditions = (self._rated, self._unrated & ~unscreened, lacks_prediction(), unscreened)
        counts = select(func.count(), *(func.count().filter(condition) for condition in conditions))
        with self._workspace.read() as session:
            return Tally(*session.execute(_with_predictions(counts).where(self._visible)).one())

    def count(self) -> int:
        counting = select(func.count()).select_from(Case)
        with self._workspace.read() as session:
            return int(session.execute(self._filtered(counting)).scalar_one())

    def page(self, number: int) -> list[Line]:
        """Pages count from 0."""
        on_page = (
            self._filtered(select(Case.id)).order_by(Case.code).limit(PAGE_SIZE).offset(number * PAGE_SIZE)
        )
        states = (self._rated, self._to_do, _AWAITS_SCREENING)
        lines = (
            _with_predictions(select(Case, Patient.code, film_count(), Prediction, Text.body, *states))
            .outerjoin(Patient)
            .outerjoin(Text, Text.id == current_text_id(TextKind.ORIGINAL))
            .order_by(Case.code)
        )
        with self._workspace.read() as session:
            ids = list(session.scalars(on_page))
            return [Line(*row) for row in session.execute(lines.where(Case.id.in_(ids)))]

    def neighbour(self, code: str, *, forwards: bool) -> str | None:
        beyond, order = (
            (Case.code > code, Case.code.asc()) if forwards else (Case.code < code, Case.code.desc())
        )
        return self._first(
            self._filtered(select(Case.code)).where(beyond, ~_AWAITS_SCREENING).order_by(order)
        )

    def next_to_rate(self, after: str = "") -> str | None:
        """Goes round to the start, so that skipped cases come up again."""
        to_do = self._filtered(select(Case.code), self._to_do).order_by(Case.code)
        return self._first(to_do.where(Case.code > after)) or self._first(to_do)

    def films_after(self, code: str) -> Sequence[StoredFilm]:
        """Those that saving this case will lead to."""
        films = (
            select(StoredFilm).join(Case).where(Case.code == self.next_to_rate(after=code), Case.code != code)
        )
        with self._workspace.read() as session:
            return session.scalars(films).all()

    def _first(self, codes: Select[str]) -> str | None:
        with self._workspace.read() as session:
            return session.scalar(codes.limit(1))

    def _filtered(self, query: Select[Any], *on_prediction: ColumnElement[bool]) -> Select[Any]:
        """Finding each case's prediction is most of the work, so it is joined only if it is asked about."""
        chosen, asked = self._filter, list(on_prediction)
        if chosen.status is not Status.ALL:
            asked.append(self._rated if chosen.status is Status.RATED else self._to_do)
        if chosen.verdict:
            asked.append(Prediction.verdict == chosen.verdict)
        query = (_with_predictions(query) if asked else query).where(self._visible, *asked)
        return query.where(self._matches(chosen.search.strip())) if chosen.search.strip() else query

    def _matches(self, search: str) -> ColumnElement[bool]:
        """Part of a code or of the original report, or the whole of an original identifier."""
        # SQLite ignores case only in ASCII.
        spellings = (
            {search} if search.isascii() else {search, search.lower(), search.upper(), search.capitalize()}
        )
        has_words = or_(*(Text.body.icontains(spelling, autoescape=True) for spelling in spellings))
        return or_(
            Case.code.istartswith(search, autoescape=True),
            goes_by(search, self._workspace.pseudonyms),
            Case.patient_id.in_(select(Patient.id).where(Patient.code.istartswith(search, autoescape=True))),
            Case.id.in_(select(Text.case_id).where(Text.kind == TextKind.ORIGINAL, has_words)),
        )


def _with_predictions(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return query.select_from(Case).outerjoin(Prediction, _IS_CURRENT)
