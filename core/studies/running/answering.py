"""Storing what a participant sends, once, and only while its page is the current one."""

from collections.abc import Collection, Mapping

from sqlalchemy import insert, select

from core.studies.protocol import Design, Value
from core.studies.running import labelling, slots
from core.studies.running.course import is_open_to, saved_fields, screen_for, step_of
from core.studies.running.forms import Form, as_draft, read_form, refusal
from core.studies.running.screens import Step, item_questions
from core.studies.running.visit import STUDY, TaskRow, Visit
from db import Answer, Participant, Question, Submission, now

_ADD_SUBMISSION, _ADD_ANSWERS = insert(Submission).returning(Submission.id), insert(Answer)
_QUESTION_IDS = select(Question.key, Question.id).where(Question.study_id == STUDY)
_STEPS = frozenset(Step)


def answer(visit: Visit, form: Form) -> str | None:
    """Returns the name of the notice to give, if any."""
    return (_answer_step if form.ticket in _STEPS else _answer_item)(visit, form)


def settle(visit: Visit, item_ids: Collection[int]) -> None:
    if visit.protocol.design is Design.LABELLING:
        labelling.settle(visit.session, visit.study, item_ids)
        # This flushes the disputes too. Settling the last of them finishes an adjudicator.
        visit.holder.finished_at = visit.session.scalar(
            select(Participant.finished_at).filter_by(id=visit.holder.id)
        )


def active_time(task: TaskRow, form: Form) -> float:
    """The browser counts it. It never falls, and never exceeds the time since the item was shown."""
    elapsed = (now() - (task.shown_at or now())).total_seconds() + 1  # stored times are whole seconds
    return max(task.seconds, round(min(form.seconds, elapsed), 1))


def _answer_step(visit: Visit, form: Form) -> str | None:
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
    visit.change(task, revision=task.revision + 1, draft=None, seconds=active_time(task, form))
    _store(visit, task, answers)
    settle(visit, [task.item.id])
    return None


def _store(visit: Visit, task: TaskRow, answers: Mapping[str, Value]) -> None:
    about = {"study_id": visit.holder.study_id, "case_id": task.item.case_id}
    submission = visit.connection.scalar(
        _ADD_SUBMISSION, about | {"task_id": task.id, "revision": task.revision}
    )
    ids = dict(map(tuple, visit.ask(_QUESTION_IDS)))
    rows = [
        {"submission_id": submission, "question_id": ids[key], "text": None, "number": None}
        | {"text" if isinstance(value, str) else "number": value}
        for key, value in answers.items()
    ]
    visit.connection.execute(_ADD_ANSWERS, rows)
