"""One person's review of one case: opening it, drafting it and saving it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session, selectinload

from core.audit.explaining import explain
from core.audit.multimodal import Explanation
from core.audit.verdicts import result_by_version
from core.labels import new_label
from core.prediction.card import AuditResult
from core.reading.marking import Disagreement, disagreement
from core.reading.site import site_reader
from core.screening.gate import any_unscreened
from core.studies.protocol.questions import MAX_TEXT
from core.studies.review.form import (
    REPORT_FIELD,
    as_fields,
    known_fields,
    questions_about,
    read_answers,
    read_corrected_report,
    read_correction,
)
from core.studies.review.study import review_study
from core.studies.running.blinding import require_visible
from core.workspace import Workspace
from db import Case, Draft, Label, Prediction, Question, ReadingCheck, StoredFilm, Submission, Text
from db.queries import hidden_cases
from domain.errors import CoxaError
from domain.findings import Findings, FractureType
from domain.people import Person, Right
from domain.records import LabelSource, TextKind


class NoSuchCaseError(CoxaError):
    pass


@dataclass(frozen=True)
class Shown:
    """What was on screen, and to whom. The form carries it, so a late click cannot land on the next case."""

    user_id: int
    case: str
    prediction_id: int | None
    generated_text_id: int | None
    original_text_id: int | None


@dataclass(frozen=True)
class Review:
    shown: Shown
    case: Case
    prediction: Prediction | None
    generated: Text | None
    questions: Sequence[Question]
    fields: Mapping[str, str]  # the form as last saved or drafted
    saved: bool
    drafted: bool
    disagreement: Disagreement | None  # between the generated and the original report
    audit: AuditResult | None  # of the prediction's model
    explanation: Explanation | None


def open_review(workspace: Workspace, person: Person, code: str) -> Review:
    person.require(Right.REVIEW)
    study = review_study(workspace)
    with workspace.read() as session:
        related = (selectinload(Case.films), selectinload(Case.texts))
        case = _found(session, person, select(Case).where(Case.code == code).options(*related))
        if any_unscreened(session, [film.id for film in case.films]):
            raise CoxaError("This case's films have not been screened for text yet, so they cannot be shown.")
        predictions = select(Prediction).filter_by(case_id=case.id, fold=None).order_by(Prediction.id.desc())
        prediction = session.scalar(predictions.limit(1).options(selectinload(Prediction.views)))
        generated = prediction.texts[-1] if prediction else None
        shown = Shown(
            person.id, code, *(row.id if row else None for row in (prediction, generated, case.original))
        )
        own = {"case_id": case.id, "user_id": person.id, "study_id": study.id}
        latest, draft = _latest(session, own), session.get(Draft, own)

        def still_valid(fields: Mapping[str, str], prediction_id: int | None) -> dict[str, str]:
            """A new prediction is rated afresh, but the comment and the corrected finding stay."""
            return known_fields(fields, study, same_prediction=prediction_id == shown.prediction_id)

        saved_fields = still_valid(as_fields(latest, study), latest.prediction_id) if latest else {}
        fields = still_valid(draft.fields, draft.prediction_id) if draft else saved_fields
        return Review(
            shown=shown,
            case=case,
            prediction=prediction,
            generated=generated,
            questions=questions_about(prediction, study),
            fields=fields,
            saved=latest is not None and latest.prediction_id == shown.prediction_id,
            drafted=fields != saved_fields,
            disagreement=_disagreement(workspace, session, generated, case.original),
            audit=result_by_version(workspace, prediction.model, prediction.model_version)
            if prediction
            else None,
            explanation=explain(workspace, case, prediction) if prediction else None,
        )


def film_digest(workspace: Workspace, person: Person, film_id: int) -> str | None:
    visible = select(StoredFilm.digest).where(StoredFilm.case_id.not_in(hidden_cases(person.id)))
    with workspace.read() as session:
        return session.scalar(visible.where(StoredFilm.id == film_id))


def save_draft(workspace: Workspace, person: Person, shown: Shown, fields: Mapping[str, str] | None) -> None:
    """Without fields, the draft is discarded."""
    study = review_study(workspace)
    # Refusing the draft of a case that was deleted meanwhile would keep the page from leaving it.
    with suppress(NoSuchCaseError), workspace.write() as session:
        case, _ = _on_screen(session, person, shown)
        own = {"case_id": case.id, "user_id": person.id, "study_id": study.id}
        session.execute(delete(Draft).filter_by(**own))
        if fields is not None:
            edited = {**fields, REPORT_FIELD: read_corrected_report(fields, _generated(case, shown)) or ""}
            session.add(Draft(**own, prediction_id=shown.prediction_id, fields=known_fields(edited, study)))


def submit_review(workspace: Workspace, person: Person, shown: Shown, fields: Mapping[str, str]) -> None:
    """Appends a revision, unless it would only repeat the last one."""
    study = review_study(workspace)
    with workspace.write() as session:
        case, prediction = _on_screen(session, person, shown)
        own = {"case_id": case.id, "user_id": person.id, "study_id": study.id}
        answers, correction = (
            read_answers(fields, questions_about(prediction, study)),
            read_correction(fields),
        )
        latest = _latest(session, own)
        rewritten = _rewritten(case, shown, fields)
        if not (answers or correction or rewritten or latest):
            raise CoxaError("There is nothing to save yet: write a comment, or state the finding.")
        session.execute(delete(Draft).filter_by(**own))

        def label(findings: Findings) -> Label:
            row = new_label(findings, LabelSource.CORRECTED)
            row.case_id, row.user_id, row.saw_model = case.id, person.id, prediction is not None
            return row

        submission = Submission(
            **own,
            revision=latest.revision + 1 if latest else 1,
            prediction_id=shown.prediction_id,
            generated_text_id=shown.generated_text_id,
            original_text_id=shown.original_text_id,
            corrected_text=rewritten,
            answers=answers,
            correction=correction and label(correction),
        )
        same_prediction = latest and latest.prediction_id == shown.prediction_id
        if latest and same_prediction and as_fields(latest, study) == as_fields(submission, study):
            return
        if latest and latest.correction and not correction:
            withdrawal = label(Findings(FractureType.UNKNOWN))
            withdrawal.saw_model = latest.correction.saw_model  # so that it counts wherever that one did
            session.add(withdrawal)
        session.add(submission)


def require_same_user(person: Person, user_id: int) -> None:
    """As the page was drawn for. Someone else may have logged in since, in another tab."""
    if user_id != person.id:
        raise CoxaError(f"This browser is now logged in as {person.name}; reload the page.")


def _generated(case: Case, shown: Shown) -> Text | None:
    return next((text for text in case.texts if text.id == shown.generated_text_id), None)


def _rewritten(case: Case, shown: Shown, fields: Mapping[str, str]) -> Text | None:
    generated = _generated(case, shown)
    if generated is None or (body := read_corrected_report(fields, generated)) is None:
        return None
    if len(body) > MAX_TEXT:
        raise CoxaError(f"The corrected report is longer than {MAX_TEXT:,} characters.")
    author = {"writer": f"reviewer {shown.user_id}", "version": generated.version}
    return Text(case_id=case.id, kind=TextKind.CORRECTED, language=generated.language, body=body, **author)


def _disagreement(
    workspace: Workspace, session: Session, generated: Text | None, original: Text | None
) -> Disagreement | None:
    """None too where the reader is known to have misread, or cannot work: the review must go on."""
    if generated is None or original is None:
        return None
    checks = select(ReadingCheck.corrects).filter_by(text_id=original.id).order_by(ReadingCheck.id.desc())
    if session.scalar(checks.limit(1)):
        return None
    try:
        return disagreement(site_reader(workspace.folder), generated.body, original.body)
    except CoxaError:  # a fault in the site's headers, which the Labels page and an import name
        return None


def _found(session: Session, person: Person, query: Select[Case]) -> Case:
    if (case := session.scalar(query)) is None:
        raise NoSuchCaseError("There is no such case.")
    require_visible(session, person, [case.id])
    return case


def _on_screen(session: Session, person: Person, shown: Shown) -> tuple[Case, Prediction | None]:
    person.require(Right.REVIEW)
    require_same_user(person, shown.user_id)
    case = _found(session, person, select(Case).where(Case.code == shown.case))
    prediction = session.get(Prediction, shown.prediction_id) if shown.prediction_id else None
    is_own_prediction = shown.prediction_id is None or (prediction and prediction.case_id == case.id)
    own_texts = {None, *(text.id for text in case.texts)}
    if not is_own_prediction or not {shown.generated_text_id, shown.original_text_id} <= own_texts:
        raise CoxaError("This form belongs to another case; reload the page.")
    return case, prediction


def _latest(session: Session, own: Mapping[str, int]) -> Submission | None:
    return session.scalar(select(Submission).filter_by(**own).order_by(Submission.revision.desc()).limit(1))
