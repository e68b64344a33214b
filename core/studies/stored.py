"""Finding stored studies, and what was answered in them."""

from collections import defaultdict

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from core.studies.protocol import Protocol, Value, from_stored
from core.studies.review.study import NAME as REVIEW
from core.workspace import Workspace
from db import Answer, Study, Submission, Task
from db.rows import all_rows
from domain.errors import CoxaError
from domain.records import StudyState

IS_LAST_WORD = (Submission.task_id == Task.id) & (Submission.revision == Task.revision)
STANDING = {StudyState.DRAFT: "is still a draft", StudyState.OPEN: "is open", StudyState.CLOSED: "is closed"}


def protocol_of(study: Study) -> Protocol:
    return from_stored(study.protocol)


def item_code(number: int) -> str:
    return f"I{number:03}"


def list_studies(workspace: Workspace) -> list[Study]:
    """The newest first, without the review."""
    with workspace.read() as session:
        return list(session.scalars(select(Study).where(Study.name != REVIEW).order_by(Study.id.desc())))


def find_study(workspace: Workspace, name_or_id: str | int) -> Study:
    studies = list_studies(workspace)
    if study := next((study for study in studies if name_or_id in (study.name, study.id)), None):
        return study
    others = f"; the studies are {', '.join(study.name for study in studies)}" if studies else ""
    raise CoxaError(f"There is no study '{name_or_id}'{others}.")


def in_state(session: Session, study: Study, *allowed: StudyState) -> Study:
    """The study as it is now, which a page that was left open may not know."""
    current = session.get(Study, study.id)
    if current is None:
        raise CoxaError("This study has been deleted.")
    if current.state not in allowed:
        raise CoxaError(f"That cannot be done, as the study {STANDING[current.state]}.")
    return current


def last_words(session: Session, study: Study, *where: ColumnElement[bool]) -> dict[int, dict[str, Value]]:
    """The newest answers by task id and question key, for the tasks that meet the conditions."""
    keys = {question.id: question.key for question in study.questions}
    given = (
        select(Task.id, Answer.question_id, Answer.number, Answer.text)
        .join(Submission, IS_LAST_WORD)
        .join(Answer)
        .where(Submission.study_id == study.id, *where)
    )
    answers: dict[int, dict[str, Value]] = defaultdict(dict)
    for task_id, question_id, number, text in all_rows(session, given):
        answers[task_id][keys[question_id]] = (text or "") if number is None else number
    return answers
