"""What a participant can do with their link. Each call is one transaction."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from core.studies.protocol import Design, Protocol, Value
from core.studies.running import labelling, slots
from core.studies.running.blinding import gave_the_truth
from core.studies.running.course import is_open_to, own_task, saved_fields, screen_for, step_of
from core.studies.running.forms import Form, as_draft, read_form, refusal
from core.studies.running.links import holder_of
from core.studies.running.screens import Screen, Step, item_questions
from core.studies.running.wording import wording
from core.studies.stored import protocol_of
from core.workspace import Workspace
from db import Answer, Coding, Participant, Question, StoredFilm, Submission, Task, now
from domain.errors import CoxaError
from domain.people import Person, Right

_ADD_SUBMISSION, _ADD_ANSWERS = insert(Submission).returning(Submission.id), insert(Answer)
_QUESTION_IDS = select(Question.key, Question.id).where(Question.study_id == bindparam("study"))


def look(
    workspace: Workspace, token: str, *, back_to: str | None = None, viewer: Person | None = None
) -> Screen:
    with _present(workspace, token, viewer) as (session, participant, protocol):
        return screen_for(session, participant, protocol, back_to)


def submit(workspace: Workspace, token: str, form: Form, *, viewer: Person | None = None) -> Screen:
    """Stores the form, unless its page is no longer the current one, and returns the next screen."""
    with _present(workspace, token, viewer) as (session, participant, protocol):
        answer = _answer_step if form.ticket in tuple(Step) else _answer_item
        notice = answer(session, participant, protocol, form)
        screen = screen_for(session, participant, protocol)
        return replace(screen, notice=wording(protocol.language)[notice]) if notice else screen


def save_draft(workspace: Workspace, token: str, form: Form) -> None:
    """A draft that arrives after its answer is dropped."""
    with _present(workspace, token, None) as (session, participant, protocol):
        step, task = step_of(participant, protocol), own_task(session, participant, form.ticket)
        if task and task.revision == form.revision and is_open_to(participant, task, protocol):
            _count_time(task, form)
            if form.edited:
                draft = as_draft(form.fields, item_questions(protocol, task.expected))
                task.draft = None if draft == saved_fields(session, participant, task) else draft
        elif form.edited and (form.ticket, step) in (
            (Step.BACKGROUND, Step.BACKGROUND),
            (Step.FEEDBACK, Step.ITEM),
        ):
            participant.draft = as_draft(form.fields, (*protocol.background, *protocol.feedback))


def withdraw(workspace: Workspace, token: str) -> Screen:
    """Only their number stays, for the flow of participants."""
    with _present(workspace, token, None) as (session, participant, protocol):
        tasks = select(Task.id).filter_by(participant_id=participant.id)
        item_ids = session.scalars(tasks.with_only_columns(Task.item_id)).all()
        submissions = select(Submission.id).where(Submission.task_id.in_(tasks))
        for table in (Coding, Answer):
            session.execute(delete(table).where(table.submission_id.in_(submissions)))
        session.execute(delete(Submission).where(Submission.task_id.in_(tasks)))
        session.execute(delete(Task).filter_by(participant_id=participant.id))
        participant.name, participant.background, participant.feedback, participant.draft = "", None, {}, {}
        participant.user_id = participant.viewer_id = participant.rotation = participant.finished_at = None
        participant.withdrawn_at = participant.withdrawn_at or now()
        if protocol.design is Design.LABELLING:
            labelling.settle(session, participant.study, item_ids)
        screen = screen_for(session, participant, protocol)
    workspace.forget_deleted()
    return screen


def film_digest(workspace: Workspace, token: str, ticket: str, position: int) -> str | None:
    with workspace.read() as session:
        participant = holder_of(session, token)
        task = own_task(session, participant, ticket)
        if not (task and is_open_to(participant, task, protocol_of(participant.study))):
            return None
        film_ids = task.item.film_ids[position : position + 1]
        return session.scalar(select(StoredFilm.digest).where(StoredFilm.id.in_(film_ids)))


@contextmanager
def _present(
    workspace: Workspace, token: str, viewer: Person | None
) -> Iterator[tuple[Session, Participant, Protocol]]:
    with workspace.write() as session:
        participant = holder_of(session, token)
        protocol = protocol_of(participant.study)
        participant.seen_at = now()
        yield session, participant, protocol
        is_new_viewer = viewer and viewer.may(Right.REVIEW) and viewer.id != participant.viewer_id
        under_way = participant.consented_at and step_of(participant, protocol) is Step.ITEM
        if viewer and is_new_viewer and under_way and protocol.show.blinded:
            if gave_the_truth(session, participant.study, viewer.name, viewer.id):
                raise CoxaError(wording(protocol.language)["own_labels"])
            participant.viewer_id = participant.viewer_id or viewer.id


def _answer_step(session: Session, participant: Participant, protocol: Protocol, form: Form) -> str | None:
    """Like `_answer_item`, it returns the name of the notice to give, if any."""
    step = step_of(participant, protocol)
    if form.ticket == step == Step.CONSENT:
        participant.consented_at = now()
    elif form.ticket == step == Step.INSTRUCTIONS:
        participant.instructed = True
    elif form.ticket == Step.BACKGROUND:
        background = read_form(form.fields, protocol.background, protocol.language)
        if step is Step.BACKGROUND:
            participant.background, participant.draft = background, {}
        elif participant.background not in (None, background):
            return "answered_elsewhere"
    elif form.ticket == Step.FEEDBACK:
        feedback = read_form(form.fields, protocol.feedback, protocol.language)
        if step is Step.DONE and participant.feedback != feedback:
            return "answered_elsewhere"
        if step is Step.ITEM and screen_for(session, participant, protocol).step is Step.FEEDBACK:
            participant.feedback, participant.draft, participant.finished_at = feedback, {}, now()
        elif step is Step.ITEM:  # an item has come free meanwhile
            participant.draft = as_draft(form.fields, protocol.feedback)
    return None


def _answer_item(session: Session, participant: Participant, protocol: Protocol, form: Form) -> str | None:
    if step_of(participant, protocol) in (Step.CLOSED, Step.WITHDRAWN):
        return "not_saved"
    if (task := own_task(session, participant, form.ticket)) is None:
        return "item_gone"
    answers = read_form(form.fields, item_questions(protocol, task.expected), protocol.language)
    if not answers:
        raise refusal(protocol.questions[0], protocol.language)
    if saved_fields(session, participant, task) == {key: str(value) for key, value in answers.items()}:
        task.draft = None
        return None
    if task.revision and not (task.revision == form.revision and is_open_to(participant, task, protocol)):
        return "answered_elsewhere"
    if not (is_open_to(participant, task, protocol) and slots.keeps(session, participant, task, protocol)):
        return "item_gone"
    task.revision, task.draft = task.revision + 1, None
    _count_time(task, form)
    _store(session, task, answers)
    if protocol.design is Design.LABELLING:
        labelling.settle(session, participant.study, [task.item_id])
    return None


def _store(session: Session, task: Task, answers: Mapping[str, Value]) -> None:
    """As plain statements: they take a fraction of the ORM's time, and a rater is waiting."""
    connection, item = session.connection(), task.item
    own = {"study_id": item.study_id, "task_id": task.id, "case_id": item.case_id, "revision": task.revision}
    submission = connection.scalar(_ADD_SUBMISSION, own)
    ids = dict(connection.execute(_QUESTION_IDS, {"study": item.study_id}).all())
    rows = [
        {"submission_id": submission, "question_id": ids[key], "text": None, "number": None}
        | {"text" if isinstance(value, str) else "number": value}
        for key, value in answers.items()
    ]
    connection.execute(_ADD_ANSWERS, rows)


def _count_time(task: Task, form: Form) -> None:
    """The browser counts active time. It never falls, and never exceeds the time since the item was shown."""
    elapsed = (now() - (task.shown_at or now())).total_seconds() + 1  # stored times are whole seconds
    task.seconds = max(task.seconds, round(min(form.seconds, elapsed), 1))
