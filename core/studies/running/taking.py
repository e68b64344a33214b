"""What a participant can do with their link. Each call is one transaction."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import delete, insert, select, update

from core.studies.protocol import Design, Value
from core.studies.running import labelling, slots
from core.studies.running.blinding import gave_the_truth
from core.studies.running.course import is_open_to, is_up_next, saved_fields, screen_for, step_of
from core.studies.running.forms import Form, as_draft, read_form, refusal
from core.studies.running.links import visit_by
from core.studies.running.screens import Screen, Step, item_questions
from core.studies.running.visit import STUDY, TaskRow, Visit
from core.studies.running.wording import wording
from core.workspace import Workspace
from db import Answer, Coding, Participant, Question, StoredFilm, Submission, Task, now
from domain.errors import CoxaError
from domain.people import Person, Right

_ADD_SUBMISSION, _ADD_ANSWERS = insert(Submission).returning(Submission.id), insert(Answer)
_QUESTION_IDS = select(Question.key, Question.id).where(Question.study_id == STUDY)
_STEPS = frozenset(Step)


def look(
    workspace: Workspace, token: str, *, back_to: str | None = None, viewer: Person | None = None
) -> Screen:
    with _present(workspace, token, viewer) as visit:
        return screen_for(visit, back_to)


def submit(workspace: Workspace, token: str, form: Form, *, viewer: Person | None = None) -> Screen:
    """Stores the form, unless its page is no longer the current one, and returns the next screen."""
    with _present(workspace, token, viewer) as visit:
        notice = (_answer_step if form.ticket in _STEPS else _answer_item)(visit, form)
        screen = screen_for(visit)
        return replace(screen, notice=wording(visit.protocol.language)[notice]) if notice else screen


def save_draft(workspace: Workspace, token: str, form: Form) -> None:
    """A draft that arrives after its answer is dropped."""
    with _present(workspace, token, None) as visit:
        protocol, task = visit.protocol, visit.task(form.ticket)
        if task and task.revision == form.revision and is_open_to(visit, task):
            draft = task.draft
            if form.edited:
                typed = as_draft(form.fields, item_questions(protocol, task.expected))
                draft = None if typed == saved_fields(visit, task) else typed
            visit.change(task, draft=draft, seconds=_active_time(task, form))
        elif form.edited and (form.ticket, step_of(visit)) in (
            (Step.BACKGROUND, Step.BACKGROUND),
            (Step.FEEDBACK, Step.ITEM),
        ):
            visit.change(
                visit.holder, draft=as_draft(form.fields, (*protocol.background, *protocol.feedback))
            )


def withdraw(workspace: Workspace, token: str) -> Screen:
    """Only their number stays, for the flow of participants."""
    with _present(workspace, token, None) as visit:
        session, holder = visit.session, visit.holder
        tasks = select(Task.id).filter_by(participant_id=holder.id)
        item_ids = session.scalars(tasks.with_only_columns(Task.item_id)).all()
        submissions = select(Submission.id).where(Submission.task_id.in_(tasks))
        for table in (Coding, Answer):
            session.execute(delete(table).where(table.submission_id.in_(submissions)))
        session.execute(delete(Submission).where(Submission.task_id.in_(tasks)))
        session.execute(delete(Task).filter_by(participant_id=holder.id))
        session.execute(update(Participant).filter_by(id=holder.id).values(name="", user_id=None))
        visit.change(holder, background=None, feedback={}, draft={}, viewer_id=None, rotation=None)
        visit.change(holder, finished_at=None, withdrawn_at=holder.withdrawn_at or now())
        _settle(visit, item_ids)
        screen = screen_for(visit)
    workspace.forget_deleted()
    return screen


def film_digest(workspace: Workspace, token: str, ticket: str, position: int) -> str | None:
    with workspace.read() as session:
        visit = visit_by(session, token)
        task = visit.task(ticket)
        if not (task and (is_open_to(visit, task) or is_up_next(visit, task))):
            return None
        film_ids = task.item.film_ids[position : position + 1]
        return session.scalar(select(StoredFilm.digest).where(StoredFilm.id.in_(film_ids)))


@contextmanager
def _present(workspace: Workspace, token: str, viewer: Person | None) -> Iterator[Visit]:
    with workspace.write() as session:
        visit = visit_by(session, token)
        holder, protocol = visit.holder, visit.protocol
        visit.change(holder, seen_at=now())
        yield visit
        is_new_viewer = viewer and viewer.may(Right.REVIEW) and viewer.id != holder.viewer_id
        under_way = holder.consented_at and step_of(visit) is Step.ITEM
        if viewer and is_new_viewer and under_way and protocol.show.blinded:
            if gave_the_truth(session, visit.study, viewer.name, viewer.id):
                raise CoxaError(wording(protocol.language)["own_labels"])
            visit.change(holder, viewer_id=holder.viewer_id or viewer.id)


def _answer_step(visit: Visit, form: Form) -> str | None:
    """Like `_answer_item`, it returns the name of the notice to give, if any."""
    holder, protocol, step = visit.holder, visit.protocol, step_of(visit)
    if form.ticket == step == Step.CONSENT:
        visit.change(holder, consented_at=now())
    elif form.ticket == step == Step.INSTRUCTIONS:
        visit.change(holder, instructed=True)
    elif form.ticket == Step.BACKGROUND:
        background = read_form(form.fields, protocol.background, protocol.language)
        if step is Step.BACKGROUND:
            visit.change(holder, background=background, draft={})
        elif holder.background not in (None, background):
            return "answered_elsewhere"
    elif form.ticket == Step.FEEDBACK:
        feedback = read_form(form.fields, protocol.feedback, protocol.language)
        if step is Step.DONE and holder.feedback != feedback:
            return "answered_elsewhere"
        if step is Step.ITEM and screen_for(visit).step is Step.FEEDBACK:
            visit.change(holder, feedback=feedback, draft={}, finished_at=now())
        elif step is Step.ITEM:  # an item has come free meanwhile
            visit.change(holder, draft=as_draft(form.fields, protocol.feedback))
    return None


def _answer_item(visit: Visit, form: Form) -> str | None:
    protocol = visit.protocol
    if step_of(visit) in (Step.CLOSED, Step.WITHDRAWN):
        return "not_saved"
    if (task := visit.task(form.ticket)) is None:
        return "item_gone"
    answers = read_form(form.fields, item_questions(protocol, task.expected), protocol.language)
    if not answers:
        raise refusal(protocol.questions[0], protocol.language)
    if saved_fields(visit, task) == {key: str(value) for key, value in answers.items()}:
        visit.change(task, draft=None)
        return None
    if task.revision and not (task.revision == form.revision and is_open_to(visit, task)):
        return "answered_elsewhere"
    if not (is_open_to(visit, task) and slots.keeps(visit, task)):
        return "item_gone"
    visit.change(task, revision=task.revision + 1, draft=None, seconds=_active_time(task, form))
    _store(visit, task, answers)
    _settle(visit, [task.item.id])
    return None


def _store(visit: Visit, task: TaskRow, answers: Mapping[str, Value]) -> None:
    about = {"study_id": visit.holder.study_id, "case_id": task.item.case_id}
    submission = visit.connection.scalar(
        _ADD_SUBMISSION, about | {"task_id": task.id, "revision": task.revision}
    )
    ids = dict(visit.ask(_QUESTION_IDS).all())
    rows = [
        {"submission_id": submission, "question_id": ids[key], "text": None, "number": None}
        | {"text" if isinstance(value, str) else "number": value}
        for key, value in answers.items()
    ]
    visit.connection.execute(_ADD_ANSWERS, rows)


def _settle(visit: Visit, item_ids: Collection[int]) -> None:
    if visit.protocol.design is Design.LABELLING:
        labelling.settle(visit.session, visit.study, item_ids)
        # This flushes the disputes too. Settling the last of them finishes an adjudicator.
        visit.holder.finished_at = visit.session.scalar(
            select(Participant.finished_at).filter_by(id=visit.holder.id)
        )


def _active_time(task: TaskRow, form: Form) -> float:
    """The browser counts it. It never falls, and never exceeds the time since the item was shown."""
    elapsed = (now() - (task.shown_at or now())).total_seconds() + 1  # stored times are whole seconds
    return max(task.seconds, round(min(form.seconds, elapsed), 1))
