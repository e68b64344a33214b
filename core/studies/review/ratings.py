"""The review's ratings as tables: one row for each reviewer's last word on each prediction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import aliased

from core.export import Cell, Sheet, to_csv, to_xlsx
from core.studies.review.study import review_study
from core.workspace import Workspace
from db import Answer, Case, Label, Patient, Prediction, Study, Submission, Text, User
from db.queries import hidden_cases
from domain.people import Person
from domain.records import QuestionKind
from domain.verdicts import Verdict

Generated, Original, Corrected = aliased(Text), aliased(Text), aliased(Text)

# The columns before and after the answers, each with its meaning for the codebook.
LEADING = {
    "case": (Case.code, "The case's pseudonym"),
    "patient": (Patient.code, "The patient's pseudonym"),
    "synthetic": (Case.synthetic, "Whether the case was made by Coxa's generator"),
    "reviewer": (Submission.user_id, "The reviewer's number, as on the Users page"),
    "role": (User.role, "The reviewer's present role"),
}
TRAILING = {
    "corrected_fracture": (Label.fracture, "The finding according to the reviewer, where stated"),
    "corrected_side": (Label.side, "Its side"),
    "verdict": (Prediction.verdict, f"One of: {', '.join(Verdict)}"),
    "predicted_fracture": (Prediction.fracture, "The predicted class; unknown if the model made no call"),
    "p_fracture": (Prediction.p_fracture, "The model's probability of a fracture"),
    "model": (Prediction.model, "The model's name"),
    "model_version": (Prediction.model_version, "The model's version"),
    "generated_report": (Generated.body, "The generated report, as it was shown"),
    "original_report": (Original.body, "The original report, as it was shown"),
    "revision": (Submission.revision, "How often the reviewer had saved this case, this time included"),
    "saved_at_utc": (Submission.created_at, "When it was saved, in UTC"),
    "corrected_report": (Corrected.body, "The generated report as the reviewer rewrote it, if they did"),
}


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"


def export_ratings(workspace: Workspace, file_format: Format, person: Person | None = None) -> bytes:
    ratings = ratings_sheet(workspace, person)
    return (
        to_csv(ratings) if file_format is Format.CSV else to_xlsx(ratings, _codebook(review_study(workspace)))
    )


def count_ratings(workspace: Workspace, person: Person | None = None) -> int:
    last_words = _last_words(review_study(workspace), person).subquery()
    with workspace.read() as session:
        return session.execute(select(func.count()).select_from(last_words)).scalar_one()


def ratings_sheet(workspace: Workspace, person: Person | None = None, *, newest: int | None = None) -> Sheet:
    """All ratings in the order they were saved, or only the `newest` so many."""
    study = review_study(workspace)
    chosen = _last_words(study, person).order_by(func.max(Submission.id).desc()).limit(newest)
    query = (
        select(Submission.id, *(column for column, _ in (LEADING | TRAILING).values()))
        .join_from(Submission, Case, Submission.case_id == Case.id)
        .join(User, Submission.user_id == User.id)
        .outerjoin(Patient, Case.patient_id == Patient.id)
        .outerjoin(Prediction, Submission.prediction_id == Prediction.id)
        .outerjoin(Label, Submission.correction_id == Label.id)
        .outerjoin(Generated, Submission.generated_text_id == Generated.id)
        .outerjoin(Original, Submission.original_text_id == Original.id)
        .outerjoin(Corrected, Submission.corrected_text_id == Corrected.id)
        .where(Submission.id.in_(chosen))
        .order_by(Submission.id)
    )
    given = select(Answer.submission_id, Answer.question_id, Answer.number, Answer.text)
    answers: dict[int, dict[int, Cell]] = defaultdict(dict)
    with workspace.read() as session:
        for submission_id, question_id, number, text in session.execute(
            given.where(Answer.submission_id.in_(chosen))
        ):
            answers[submission_id][question_id] = text if number is None else number
        found: Iterable[Sequence[Any]] = session.execute(query)
        rows = [
            [
                *cells[: len(LEADING)],
                *(answers[submission_id].get(question.id) for question in study.questions),
                *cells[len(LEADING) :],
            ]
            for submission_id, *cells in found
        ]
    return Sheet("Ratings", [*LEADING, *(question.key for question in study.questions), *TRAILING], rows)


def _last_words(study: Study, person: Person | None) -> Select[int]:
    """Without the cases that are hidden from the person who asks."""
    each = (Submission.case_id, Submission.user_id, Submission.prediction_id)
    last = (
        select(func.max(Submission.id)).where(Submission.study_id == study.id).group_by(*each).correlate(None)
    )
    return last.where(Submission.case_id.not_in(hidden_cases(person.id))) if person else last


def _codebook(study: Study) -> Sheet:
    asked = [
        (q.key, f"{q.prompt}: 1 = {q.low_anchor}, {q.points} = {q.high_anchor}")
        if q.kind is QuestionKind.LIKERT
        else (q.key, q.prompt)
        for q in study.questions
    ]
    leading, trailing = (
        [(name, meaning) for name, (_, meaning) in part.items()] for part in (LEADING, TRAILING)
    )
    return Sheet("Codebook", ("column", "meaning"), [*leading, *asked, *trailing])
