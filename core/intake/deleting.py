"""Deleting a case, with its pixels and what was made from it."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, delete, func, select
from sqlalchemy.orm import Session, aliased

from core.film_store import changing_pixels
from core.intake.traces import forget_traces
from core.patients import known_patient
from core.screening.copies import forget_copies
from core.workspace import Workspace
from db import Base, Case, Item, StoredFilm, Study, Submission
from db.screening import Screening
from domain.errors import CoxaError
from domain.records import LEARNT_FROM, StudyState
from domain.wording import counted


@dataclass(frozen=True)
class Deleted:
    id: str
    films: int
    ratings: int
    trained_on: bool  # its patient is in the training or validation part of the split

    def __str__(self) -> str:
        ratings = f" and {counted(self.ratings, 'rating')}" if self.ratings else ""
        models = " A model that was trained on it is unchanged." if self.trained_on else ""
        return f"Deleted case {self.id}, with {counted(self.films, 'film')}{ratings}.{models}"


def delete_case(workspace: Workspace, code: str, *, with_ratings: bool = False) -> Deleted:
    """The rows go last, so a deletion that was cut short can be done again."""
    with changing_pixels(workspace), workspace.write() as session:
        case = session.scalar(select(Case).filter_by(code=code.strip().upper()))
        if case is None:
            raise CoxaError("There is no case with that code; `coxa find` gives the code for an original id.")
        _check_no_study_holds(session, case)
        ratings = session.scalars(
            select(func.count(Submission.user_id.distinct())).filter_by(case_id=case.id)
        ).one()
        if ratings and not with_ratings:
            raise CoxaError(
                f"Case {case.code} has {counted(ratings, 'rating')} in the review, "
                "and can be deleted only together with its ratings."
            )
        trained_on = case.patient is not None and case.patient.split in LEARNT_FROM
        deleted = Deleted(case.code, len(case.films), ratings, trained_on)
        own_films = _unshared_films(session, case)
        session.execute(delete(Screening).where(Screening.digest.in_(own_films)))
        _delete_rows(session, Base.metadata.tables[Case.__tablename__], Case.id == case.id)
        another_case = session.scalar(select(Case.id).filter_by(patient_id=case.patient_id).limit(1))
        # That a patient was learnt from outlives their cases, or a later import could test on them.
        is_remembered = trained_on and known_patient(case, workspace.pseudonyms)
        if case.patient and not (is_remembered or another_case):
            session.delete(case.patient)
        forget_traces(workspace, case.code)
        for digest in own_films:
            workspace.preview_file(digest).unlink(missing_ok=True)
            workspace.pixels_file(digest).unlink(missing_ok=True)
            forget_copies(workspace, digest)
    workspace.forget_deleted()
    return deleted


def _check_no_study_holds(session: Session, case: Case) -> None:
    holding = select(Study).where(Study.id.in_(select(Item.study_id).filter_by(case_id=case.id)))
    if study := session.scalar(holding.order_by(Study.state == StudyState.DRAFT).limit(1)):
        advice = "; delete that draft first" if study.state is StudyState.DRAFT else ""
        raise CoxaError(f"Case {case.code} cannot be deleted, as the study '{study.name}' holds it{advice}.")


def _unshared_films(session: Session, case: Case) -> list[str]:
    other = aliased(StoredFilm)
    is_shared = select(other.id).where(other.digest == StoredFilm.digest, other.case_id != case.id).exists()
    return list(session.scalars(select(StoredFilm.digest).where(StoredFilm.case_id == case.id, ~is_shared)))


def _delete_rows(session: Session, table: Table, which: ColumnElement[bool]) -> None:
    """With every row that refers to them, by the schema itself, so that no later table is overlooked."""
    for other in Base.metadata.sorted_tables:
        for key in other.foreign_keys if other is not table else ():
            if key.column.table is table:
                _delete_rows(session, other, key.parent.in_(select(key.column).where(which)))
    session.execute(delete(table).where(which))
