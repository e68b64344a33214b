"""Where a participant stands: consent, background, instructions, items, feedback."""

from dataclasses import replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from core.screening.gate import any_unscreened
from core.studies.protocol import Design, Protocol
from core.studies.running import crossover, labelling, slots
from core.studies.running.screens import Screen, Step, exhibit, item_questions, plain_screen
from core.studies.running.wording import wording
from core.studies.stored import last_words
from db import Item, Participant, Task, now
from domain.records import StudyState


def step_of(participant: Participant, protocol: Protocol) -> Step:
    """ITEM stands for all that lies between the instructions and the end."""
    if participant.withdrawn_at:
        return Step.WITHDRAWN
    if participant.finished_at:
        return Step.DONE
    if participant.study.state is not StudyState.OPEN and not participant.adjudicator:
        return Step.CLOSED
    if not participant.consented_at:
        return Step.CONSENT
    if protocol.background and participant.background is None:
        return Step.BACKGROUND
    return Step.INSTRUCTIONS if protocol.instructions and not participant.instructed else Step.ITEM


def screen_for(
    session: Session, participant: Participant, protocol: Protocol, back_to: str | None = None
) -> Screen:
    """Claims the next item when that is due."""
    step = step_of(participant, protocol)
    screen = (
        _among_items(session, participant, protocol, back_to)
        if step is Step.ITEM
        else plain_screen(step, protocol, fields=participant.draft)
    )
    return replace(screen, can_withdraw=participant.consented_at is not None and step is not Step.WITHDRAWN)


def is_open_to(participant: Participant, task: Task, protocol: Protocol) -> bool:
    """Whether they may see and answer this task now."""
    if step_of(participant, protocol) is not Step.ITEM or (
        participant.by_open_link and not task.item.approved
    ):
        return False
    return protocol.assignment.changes if task.revision else task.shown_at is not None


def own_task(session: Session, participant: Participant, ticket: str) -> Task | None:
    return session.scalar(select(Task).filter_by(ticket=ticket, participant_id=participant.id))


def saved_fields(session: Session, participant: Participant, task: Task) -> dict[str, str]:
    answers = last_words(session, participant.study, Task.id == task.id)[task.id] if task.revision else {}
    return {key: str(value) for key, value in answers.items()}


def _among_items(
    session: Session, participant: Participant, protocol: Protocol, back_to: str | None
) -> Screen:
    if protocol.design is Design.CROSSOVER and participant.rotation is None:
        crossover.schedule(session, participant, protocol)
    task = slots.current_task(session, participant, protocol)
    # A change that was left unsaved comes up again before anything new.
    changed = select(Task).where(
        Task.participant_id == participant.id, Task.revision > 0, Task.draft.is_not(None)
    )
    earlier = own_task(session, participant, back_to) if back_to else session.scalar(changed.limit(1))
    if earlier and earlier.revision and is_open_to(participant, earlier, protocol):
        task = earlier
    answered, total = slots.count_progress(session, participant, protocol)
    previous = _previous(session, participant, task) if protocol.assignment.changes else None
    if task is None:
        if participant.adjudicator or not answered or slots.may_come_free(session, participant, protocol):
            return plain_screen(Step.NOTHING, protocol, previous=previous)
        return plain_screen(Step.FEEDBACK, protocol, fields=participant.draft, previous=previous)
    if not task.shown_at and (resumes := crossover.washout_ends(session, task, protocol)) and now() < resumes:
        said = wording(protocol.language)[Step.WASHOUT].format(moment=f"{resumes:%Y-%m-%d %H:%M} UTC")
        return plain_screen(Step.WASHOUT, protocol, prose=said)
    if any_unscreened(session, task.item.film_ids):
        return plain_screen(Step.SCREENING, protocol, previous=previous)
    task.shown_at = task.shown_at or now()
    before = select(func.count()).where(Task.participant_id == participant.id, Task.position < task.position)
    others = labelling.readings(session, participant.study, [task.item_id]) if participant.adjudicator else {}
    return plain_screen(
        Step.ITEM,
        protocol,
        notice=wording(protocol.language)["unsaved"] if task.revision and task.draft is not None else "",
        questions=item_questions(protocol, task.expected),
        fields=saved_fields(session, participant, task) if task.draft is None else task.draft,
        exhibit=exhibit(session, task.item, protocol),
        readings=[answers for found in others.values() for answers in found.readers],
        ticket=task.ticket,
        revision=task.revision,
        seconds=task.seconds,
        number=(session.execute(before).scalar_one() if task.revision else answered) + 1,
        total=total,
        previous=previous,
    )


def _previous(session: Session, participant: Participant, task: Task | None) -> str | None:
    earlier = select(Task.ticket).where(Task.participant_id == participant.id, Task.revision > 0)
    if task:
        earlier = earlier.where(Task.position < task.position)
    if participant.by_open_link:
        earlier = earlier.where(Task.item.has(Item.approved))
    return session.scalar(earlier.order_by(Task.position.desc()).limit(1))
