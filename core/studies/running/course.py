"""Where a participant stands: consent, background, instructions, items, feedback."""

from dataclasses import replace

from sqlalchemy import bindparam, func, select

from core.screening.gate import any_unscreened
from core.studies.protocol import Design
from core.studies.running import crossover, labelling, slots
from core.studies.running.screens import Ahead, Screen, Step, exhibit, films_of, item_questions, plain_screen
from core.studies.running.visit import IS_OWN, TaskRow, Visit, own_tasks
from core.studies.running.wording import wording
from core.studies.stored import last_words
from db import Item, Task, now

_CHANGED = own_tasks(Task.revision > 0, Task.draft.is_not(None)).limit(1)
_IS_BEFORE = IS_OWN & (Task.position < bindparam("position"))
_COUNT_BEFORE = select(func.count()).where(_IS_BEFORE)
_PREVIOUS = select(Task.ticket).where(_IS_BEFORE, Task.revision > 0).order_by(Task.position.desc()).limit(1)
_PREVIOUS_APPROVED = _PREVIOUS.where(Task.item.has(Item.approved))


def step_of(visit: Visit) -> Step:
    """ITEM stands for all that lies between the instructions and the end."""
    holder, protocol = visit.holder, visit.protocol
    if holder.withdrawn_at:
        return Step.WITHDRAWN
    if holder.finished_at:
        return Step.DONE
    if not visit.study_is_open and not holder.adjudicator:
        return Step.CLOSED
    if not holder.consented_at:
        return Step.CONSENT
    if protocol.background and holder.background is None:
        return Step.BACKGROUND
    return Step.INSTRUCTIONS if protocol.instructions and not holder.instructed else Step.ITEM


def screen_for(visit: Visit, back_to: str | None = None) -> Screen:
    """Claims the next item when that is due."""
    step = step_of(visit)
    screen = (
        _among_items(visit, back_to)
        if step is Step.ITEM
        else plain_screen(step, visit.protocol, fields=visit.holder.draft)
    )
    return replace(screen, can_withdraw=visit.holder.consented_at is not None and step is not Step.WITHDRAWN)


def is_open_to(visit: Visit, task: TaskRow) -> bool:
    """Whether they may see and answer this task now."""
    if step_of(visit) is not Step.ITEM or (visit.holder.by_open_link and not task.item.approved):
        return False
    return visit.protocol.assignment.changes if task.revision else task.shown_at is not None


def is_up_next(visit: Visit, task: TaskRow) -> bool:
    """Its films may be fetched ahead, though nothing else of it."""
    in_hand, following = slots.in_hand_and_following(visit)
    return bool(in_hand and following and following.id == task.id and is_open_to(visit, in_hand))


def saved_fields(visit: Visit, task: TaskRow) -> dict[str, str]:
    answers = last_words(visit.session, visit.study, Task.id == task.id)[task.id] if task.revision else {}
    return {key: str(value) for key, value in answers.items()}


def _among_items(visit: Visit, back_to: str | None) -> Screen:
    protocol = visit.protocol
    if protocol.design is Design.CROSSOVER and visit.holder.rotation is None:
        crossover.schedule(visit)
    # A change that was left unsaved comes up again before anything new.
    earlier = visit.task(back_to) if back_to else visit.first_task(_CHANGED)
    task = slots.current_task(visit)
    if earlier and earlier.revision and is_open_to(visit, earlier):
        task = earlier
    if task is None:
        return _after_the_items(visit)
    resumes = None if task.shown_at else crossover.washout_ends(visit, task)
    if resumes and now() < resumes:
        said = wording(protocol.language)[Step.WASHOUT].format(moment=f"{resumes:%Y-%m-%d %H:%M} UTC")
        return plain_screen(Step.WASHOUT, protocol, prose=said)
    if any_unscreened(visit.session, task.item.film_ids):
        return plain_screen(Step.SCREENING, protocol, previous=_previous(visit, task.position))
    visit.change(task, shown_at=task.shown_at or now())
    return _item_screen(visit, task)


def _item_screen(visit: Visit, task: TaskRow) -> Screen:
    protocol, ahead = visit.protocol, _ahead(visit) if task.item.film_ids and not task.revision else None
    answered, total = slots.count_progress(visit)
    others = (
        labelling.readings(visit.session, visit.study, [task.item.id]) if visit.holder.adjudicator else {}
    )
    return plain_screen(
        Step.ITEM,
        protocol,
        notice=wording(protocol.language)["unsaved"] if task.revision and task.draft is not None else "",
        questions=item_questions(protocol, task.expected),
        fields=saved_fields(visit, task) if task.draft is None else task.draft,
        exhibit=exhibit(visit.session, task.item, protocol),
        ahead=ahead,
        readings=[answers for found in others.values() for answers in found.readers],
        ticket=task.ticket,
        revision=task.revision,
        seconds=task.seconds,
        number=(visit.ask(_COUNT_BEFORE, position=task.position).scalar_one() if task.revision else answered)
        + 1,
        total=total,
        previous=_previous(visit, task.position),
    )


def _ahead(visit: Visit) -> Ahead | None:
    following = slots.in_hand_and_following(visit, claiming=True)[1]
    return Ahead(following.ticket, films_of(visit.session, following.item)) if following else None


def _after_the_items(visit: Visit) -> Screen:
    previous, (answered, _) = _previous(visit, slots.NO_QUOTA), slots.count_progress(visit)
    if visit.holder.adjudicator or not answered or slots.may_come_free(visit):
        return plain_screen(Step.NOTHING, visit.protocol, previous=previous)
    return plain_screen(Step.FEEDBACK, visit.protocol, fields=visit.holder.draft, previous=previous)


def _previous(visit: Visit, position: int) -> str | None:
    if not visit.protocol.assignment.changes:
        return None
    return visit.ask(
        _PREVIOUS_APPROVED if visit.holder.by_open_link else _PREVIOUS, position=position
    ).scalar()
