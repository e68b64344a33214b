"""What a participant can do with their link. Each call is one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import delete, select, update

from core.studies.running.answering import active_time, answer, settle
from core.studies.running.blinding import gave_the_truth
from core.studies.running.course import is_open_to, is_up_next, saved_fields, screen_for, step_of
from core.studies.running.forms import Form, as_draft
from core.studies.running.links import visit_by
from core.studies.running.screens import Screen, Step, item_questions
from core.studies.running.visit import Visit
from core.studies.running.wording import wording
from core.workspace import Workspace
from db import Answer, Coding, Participant, StoredFilm, Submission, Task, now
from domain.errors import CoxaError
from domain.people import Person, Right

SEEN_LATELY = timedelta(seconds=30)


def look(
    workspace: Workspace, token: str, *, back_to: str | None = None, viewer: Person | None = None
) -> Screen:
    with _present(workspace, token, viewer) as visit:
        return screen_for(visit, back_to)


def submit(workspace: Workspace, token: str, form: Form, *, viewer: Person | None = None) -> Screen:
    """Stores the form, unless its page is no longer the current one, and returns the next screen."""
    with _present(workspace, token, viewer) as visit:
        notice = answer(visit, form)
        screen = screen_for(visit)
        return replace(screen, notice=wording(visit.protocol.language)[notice]) if notice else screen


def save_draft(workspace: Workspace, token: str, form: Form) -> None:
    """A draft that arrives after its answer is dropped. Nobody is told that a draft is safe."""
    with _present(workspace, token, None, durable=False) as visit:
        protocol, task = visit.protocol, visit.task(form.ticket)
        if task and task.revision == form.revision and is_open_to(visit, task):
            draft = task.draft
            if form.edited:
                typed = as_draft(form.fields, item_questions(protocol, task.expected))
                draft = None if typed == saved_fields(visit, task) else typed
            visit.change(task, draft=draft, seconds=active_time(task, form))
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
        settle(visit, item_ids)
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
def _present(
    workspace: Workspace, token: str, viewer: Person | None, *, durable: bool = True
) -> Iterator[Visit]:
    with workspace.write(durable=durable) as session:
        visit = visit_by(session, token)
        holder, protocol = visit.holder, visit.protocol
        if holder.seen_at is None or now() > holder.seen_at + SEEN_LATELY:
            visit.change(holder, seen_at=now())
        yield visit
        is_new_viewer = viewer and viewer.may(Right.REVIEW) and viewer.id != holder.viewer_id
        under_way = holder.consented_at and step_of(visit) is Step.ITEM
        if viewer and is_new_viewer and under_way and protocol.show.blinded:
            if gave_the_truth(session, visit.study, viewer.name, viewer.id):
                raise CoxaError(wording(protocol.language)["own_labels"])
            visit.change(holder, viewer_id=holder.viewer_id or viewer.id)
