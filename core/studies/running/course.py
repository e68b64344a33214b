"""Where a participant stands: consent, background, instructions, items, feedback."""

from dataclasses import replace

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from core.screening.gate import any_unscreened
from core.studies.protocol import Design, Protocol
from core.studies.running import crossover, labelling, slots
from core.studies.running.claimable import IS_OWN, whose
from core.studies.running.screens import Screen, Step, exhibit, item_questions, plain_screen
from core.studies.running.wording import wording
from core.studies.stored import last_words
from db import Item, Participant, Task, now
from domain.records import StudyState

_BY_TICKET = select(Task).where(IS_OWN, Task.ticket == bindparam("ticket"))
_CHANGED = select(Task).where(IS_OWN, Task.revision > 0, Task.draft.is_not(None)).limit(1)
_PREVIOUS = (
    select(Task.ticket)
    .where(IS_OWN, Task.revision > 0, Task.position < bindparam("position"))
    .order_by(Task.position.desc())
    .limit(1)
)
_PREVIOUS_APPROVED = _PREVIOUS.where(Task.item.has(Item.approved))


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
    return session.scalar(_BY_TICKET, whose(participant) | {"ticket": ticket})


def saved_fields(session: Session, participant: Participant, task: Task) -> dict[str, str]:
    answers = last_words(session, participant.study, Task.id == task.id)[task.id] if task.revision else {}
    return {key: str(value) for key, value in answers.items()}


def _among_items(
    session: Session, participant: Participant, protocol: Protocol, back_to: str | None
) -> Screen:
    if protocol.design is Design.CROSSOVER and participant.rotation is None:
        crossover.schedule(session, participant, protocol)
    # A change that was left unsaved comes up again before anything new.
    earlier = (
        own_task(session, participant, back_to) if back_to else session.scalar(_CHANGED, whose(participant))
    )
    task = slots.current_task(session, participant, protocol)
    if earlier and earlier.revision and is_open_to(participant, earlier, protocol):
        task = earlier
    resumes = crossover.washout_ends(session, task, protocol) if task and not task.shown_at else None
    if resumes and now() < resumes:
        said = wording(protocol.language)[Step.WASHOUT].format(moment=f"{resumes:%Y-%m-%d %H:%M} UTC")
        return plain_screen(Step.WASHOUT, protocol, prose=said)
    if task and any_unscreened(session, task.item.film_ids):
        return plain_screen(
            Step.SCREENING, protocol, previous=_previous(session, participant, protocol, task)
        )
    if task:  # before the next query, so that a new task is written once
        task.shown_at = task.shown_at or now()
    answered, total = slots.count_progress(session, participant, protocol)
    previous = _previous(session, participant, protocol, task)
    if task is None:
        if participant.adjudicator or not answered or slots.may_come_free(session, participant, protocol):
            return plain_screen(Step.NOTHING, protocol, previous=previous)
        return plain_screen(Step.FEEDBACK, protocol, fields=participant.draft, previous=previous)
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
        number=(_count_before(session, task) if task.revision else answered) + 1,
        total=total,
        previous=previous,
    )


def _previous(
    session: Session, participant: Participant, protocol: Protocol, task: Task | None
) -> str | None:
    if not protocol.assignment.changes:
        return None
    query = _PREVIOUS_APPROVED if participant.by_open_link else _PREVIOUS
    return session.scalar(query, whose(participant) | {"position": task.position if task else slots.NO_QUOTA})


def _count_before(session: Session, task: Task) -> int:
    before = select(func.count()).where(
        Task.participant_id == task.participant_id, Task.position < task.position
    )
    return session.execute(before).scalar_one()
