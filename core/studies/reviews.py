"""One person's review of one case: opening it, drafting it and saving it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, joinedload, selectinload

from core.labels import new_label
from core.studies.review_study import review_study
from core.workspace import Workspace
from db import Answer, Case, Draft, Label, Prediction, Question, Study, Submission, Text
from domain.errors import CoxaError
from domain.findings import Findings, FractureType, Side
from domain.people import Person, Right
from domain.records import LabelSource, QuestionKind

MAX_TEXT = 10_000
FRACTURE_FIELD, SIDE_FIELD = "corrected_fracture", "corrected_side"
CORRECTIONS = tuple(kind for kind in FractureType if kind is not FractureType.UNKNOWN)


@dataclass(frozen=True)
class Shown:
    """What was on screen. The form carries it, so a late click cannot land on the next case."""

    case: str
    prediction_id: int | None
    generated_text_id: int | None
    original_text_id: int | None


@dataclass(frozen=True)
class Review:
    case: Case
    prediction: Prediction | None
    generated: Text | None
    questions: Sequence[Question]
    fields: Mapping[str, str]  # the form as last saved or drafted
    saved: bool
    drafted: bool

    @property
    def shown(self) -> Shown:
        records = (self.prediction, self.generated, self.case.original)
        return Shown(self.case.code, *(record.id if record else None for record in records))


def open_review(workspace: Workspace, person: Person, code: str) -> Review:
    person.require(Right.REVIEW)
    study = review_study(workspace)
    with workspace.read() as session:
        related = (joinedload(Case.patient), selectinload(Case.films), selectinload(Case.texts))
        case = _found(session.scalar(select(Case).where(Case.code == code).options(*related)))
        newest = (
            select(Prediction).where(Prediction.case_id == case.id).order_by(Prediction.id.desc()).limit(1)
        )
        prediction = session.scalar(newest.options(selectinload(Prediction.views)))
        prediction_id = prediction.id if prediction else None
        generated = [text for text in case.texts if prediction and text.prediction_id == prediction.id]
        latest = _latest(_submissions(session, study, person, case), prediction_id)
        draft = session.get(Draft, (case.id, person.id, study.id))
        saved_fields = _as_fields(latest, study) if latest else {}
        fields = draft.fields if draft and draft.prediction_id == prediction_id else saved_fields
        return Review(
            case=case,
            prediction=prediction,
            generated=generated[-1] if generated else None,
            questions=_questions(study, prediction),
            fields=fields,
            saved=latest is not None,
            drafted=fields != saved_fields,
        )


def save_draft(workspace: Workspace, person: Person, shown: Shown, fields: Mapping[str, str]) -> None:
    person.require(Right.REVIEW)
    study = review_study(workspace)
    names = {FRACTURE_FIELD, SIDE_FIELD, *(question.key for question in study.questions)}
    kept = {name: _storable(value)[:MAX_TEXT] for name, value in fields.items() if name in names and value}
    with workspace.write() as session:
        case, _ = _on_screen(session, shown)
        key = {"case_id": case.id, "user_id": person.id, "study_id": study.id}
        session.merge(Draft(**key, prediction_id=shown.prediction_id, fields=kept))


def submit_review(workspace: Workspace, person: Person, shown: Shown, fields: Mapping[str, str]) -> None:
    """Appends a revision, unless it would only repeat the last one."""
    person.require(Right.REVIEW)
    study = review_study(workspace)
    with workspace.write() as session:
        case, prediction = _on_screen(session, shown)
        answers = [
            answer for question in _questions(study, prediction) if (answer := _answer(question, fields))
        ]
        correction = _correction(fields)
        earlier = _submissions(session, study, person, case)
        latest = _latest(earlier, shown.prediction_id)
        if not (answers or correction or latest):
            raise CoxaError("There is nothing to save yet: write a comment, or state the finding.")
        session.execute(delete(Draft).filter_by(case_id=case.id, user_id=person.id, study_id=study.id))
        submission = Submission(
            study_id=study.id,
            user_id=person.id,
            case_id=case.id,
            revision=len(earlier) + 1,
            prediction_id=shown.prediction_id,
            generated_text_id=shown.generated_text_id,
            original_text_id=shown.original_text_id,
            answers=answers,
            correction=_label(correction, case, person, saw_model=prediction is not None)
            if correction
            else None,
        )
        if latest and _as_fields(latest, study) == _as_fields(submission, study):
            return
        if latest and latest.correction and not correction:
            withdrawal = Findings(FractureType.UNKNOWN)
            session.add(_label(withdrawal, case, person, saw_model=latest.correction.saw_model))
        session.add(submission)


def _found(case: Case | None) -> Case:
    if case is None:
        raise CoxaError("There is no such case.")
    return case


def _on_screen(session: Session, shown: Shown) -> tuple[Case, Prediction | None]:
    case = _found(session.scalar(select(Case).where(Case.code == shown.case)))
    prediction = session.get(Prediction, shown.prediction_id) if shown.prediction_id else None
    is_own_prediction = shown.prediction_id is None or (prediction and prediction.case_id == case.id)
    own_texts = {None, *(text.id for text in case.texts)}
    if not is_own_prediction or not {shown.generated_text_id, shown.original_text_id} <= own_texts:
        raise CoxaError("This form belongs to another case; reload the page.")
    return case, prediction


def _questions(study: Study, prediction: Prediction | None) -> list[Question]:
    """The scales are about the model's output, so they need some."""
    rateable = prediction is not None and prediction.p_fracture is not None
    return [question for question in study.questions if rateable or question.kind is QuestionKind.TEXT]


def _submissions(session: Session, study: Study, person: Person, case: Case) -> list[Submission]:
    own = select(Submission).filter_by(case_id=case.id, user_id=person.id, study_id=study.id)
    return list(session.scalars(own.order_by(Submission.revision)))


def _latest(submissions: Sequence[Submission], prediction_id: int | None) -> Submission | None:
    """A rating is of one prediction; another model's prediction is rated afresh."""
    return next((item for item in reversed(submissions) if item.prediction_id == prediction_id), None)


def _answer(question: Question, fields: Mapping[str, str]) -> Answer | None:
    value = _storable(fields.get(question.key, "")).strip()
    if question.kind is QuestionKind.TEXT:
        if len(value) > MAX_TEXT:
            raise CoxaError(f"The {question.prompt.lower()} is longer than {MAX_TEXT:,} characters.")
        return Answer(question_id=question.id, text=value) if value else None
    if value not in map(str, range(1, question.points + 1)):
        raise CoxaError(f'Rate "{question.prompt}" from 1 to {question.points}.')
    return Answer(question_id=question.id, number=int(value))


def _correction(fields: Mapping[str, str]) -> Findings | None:
    fracture, side = fields.get(FRACTURE_FIELD), fields.get(SIDE_FIELD) or Side.UNKNOWN
    if not fracture and side == Side.UNKNOWN:
        return None
    if fracture not in CORRECTIONS or side not in tuple(Side):
        raise CoxaError("Choose the finding as well as its side.")
    return Findings(kind := FractureType(fracture), Side(side) if kind.is_fracture else Side.UNKNOWN)


def _label(findings: Findings, case: Case, person: Person, *, saw_model: bool) -> Label:
    label = new_label(findings, LabelSource.CORRECTED)
    label.case_id, label.user_id, label.saw_model = case.id, person.id, saw_model
    return label


def _as_fields(submission: Submission, study: Study) -> dict[str, str]:
    keys = {question.id: question.key for question in study.questions}
    fields = {keys[answer.question_id]: answer.text or str(answer.number) for answer in submission.answers}
    if label := submission.correction:
        fields[FRACTURE_FIELD] = label.fracture.value
        if label.side is not Side.UNKNOWN:
            fields[SIDE_FIELD] = label.side.value
    return fields


def _storable(text: str) -> str:
    """Half of an emoji, or a NUL, cannot go into a database."""
    return text.encode(errors="replace").decode().replace("\0", "")
