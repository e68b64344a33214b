"""Who rates what. A slot is a row that a unique constraint lets only one participant hold."""

import secrets
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Update, bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from core.studies.protocol import Design
from core.studies.running.claimable import (
    ADJUDICATORS_SLOT,
    Terms,
    best_item,
    count_claimable,
    groups_had,
    held_by_others,
)
from core.studies.running.order import attention_checks, order_of
from core.studies.running.visit import IS_OWN, STUDY, ItemRow, TaskRow, Visit, own_tasks
from db import Participant, Task, now

NO_QUOTA = 10**9

_WAITING = own_tasks(Task.revision == 0)
_FIRST_WAITING, _TWO_WAITING = _WAITING.limit(1), _WAITING.limit(2)
_HELD = select(func.count().filter(Task.revision > 0), func.count(), func.max(Task.position)).where(IS_OWN)
_SLOTS = select(Task.slot).where(Task.item_id == bindparam("item"))
_LAST_SLOT = _SLOTS.with_only_columns(func.max(Task.slot))
_ADD_TASK = insert(Task).returning(*TaskRow.columns())


def _releasing(*conditions: ColumnElement[bool]) -> Update:
    absent = Task.participant_id.in_(select(Participant.id).where(*conditions))
    lapsed = update(Task).where(Task.revision == 0, Task.slot.is_not(None), absent).values(slot=None)
    return lapsed.execution_options(synchronize_session=False)


_RELEASE_LAPSED = _releasing(Participant.study_id == STUDY, Participant.seen_at < bindparam("absent_since"))


def current_task(visit: Visit) -> TaskRow | None:
    """The task in hand, after claiming new ones if there is none."""
    task = visit.first_task(_FIRST_WAITING)
    if task and (task.slot is None or _is_taken_back(visit, task)):
        _drop_what_is_gone(visit)
        task = visit.first_task(_FIRST_WAITING)
    return task or _claim(visit)


def in_hand_and_following(visit: Visit, *, claiming: bool = False) -> tuple[TaskRow | None, TaskRow | None]:
    """Nothing follows across a washout. An adjudicator claims nothing early, as a dispute may yet end."""
    in_hand, following, *_ = *visit.tasks(_TWO_WAITING), None, None
    if in_hand and not following and claiming and not visit.holder.adjudicator:
        following = _claim(visit)
    return in_hand, following if in_hand and following and following.session == in_hand.session else None


def keeps(visit: Visit, task: TaskRow) -> bool:
    """Whether a task is still theirs. A lapsed one is theirs again if its item has room."""
    if _is_taken_back(visit, task):
        return False
    if task.slot is None:
        visit.change(task, slot=_free_slot(visit, task.item.id))
    return task.slot is not None


def count_progress(visit: Visit) -> tuple[int, int]:
    """How many items they have answered, and how many they can expect in all."""
    answered, held, _ = visit.ask(_HELD).one()
    room = (visit.protocol.assignment.per_rater or NO_QUOTA) - held
    if visit.protocol.design is Design.CROSSOVER or room <= 0:
        return answered, held
    return answered, held + visit.ask(count_claimable(Terms.of(visit)), most=room).scalar_one()


def may_come_free(visit: Visit) -> bool:
    """Whether someone without a quota should look in again: others hold items that they may yet drop."""
    if visit.protocol.assignment.per_rater or not visit.protocol.assignment.per_item:
        return False
    return visit.ask(held_by_others(Terms.of(visit))).first() is not None


def release_slots(session: Session, *conditions: ColumnElement[bool]) -> None:
    """The tasks and their drafts stay, in case the participants return."""
    session.execute(_releasing(*conditions))


def add_task(visit: Visit, item: ItemRow, position: int, **columns: Any) -> TaskRow:
    own = {"ticket": secrets.token_hex(16), "participant_id": visit.holder.id, "item_id": item.id}
    place = {"position": position, "expected": attention_checks(visit).get(position)}
    return TaskRow(**visit.connection.execute(_ADD_TASK, own | place | columns).mappings().one(), item=item)


def _drop_what_is_gone(visit: Visit) -> None:
    """The rest move up, as an attention check belongs to a position, and a gap would lose it."""
    waiting = visit.tasks(_WAITING)
    places = [{"position": task.position, "expected": task.expected} for task in waiting]
    for task in waiting:
        if keeps(visit, task):
            visit.change(task, **places.pop(0))
        else:
            visit.connection.execute(delete(Task).filter_by(id=task.id))


def _is_taken_back(visit: Visit, task: TaskRow) -> bool:
    return visit.holder.by_open_link and not task.item.approved


def _claim(visit: Visit) -> TaskRow | None:
    """One item at a time, so that a drop-out holds up little. A scarce set is reserved whole."""
    assignment = visit.protocol.assignment
    if visit.protocol.design is Design.CROSSOVER:
        return None
    visit.ask(_RELEASE_LAPSED, absent_since=now() - timedelta(hours=assignment.hold_hours))
    _, held, last = visit.ask(_HELD).one()
    room = assignment.per_rater - held if assignment.per_rater and not visit.holder.adjudicator else 1
    first = None
    for count in range(1, (room if assignment.per_item else min(room, 1)) + 1):
        if (task := _claim_one(visit, (last or 0) + count)) is None:
            break
        first = first or task
    return first


def _claim_one(visit: Visit, position: int) -> TaskRow | None:
    """Writers take turns, so what is free stays so; the constraints only stand guard."""
    terms, order = Terms.of(visit), order_of(visit)
    has_shares = order.deck and not terms.is_labelling
    due = order.groups_due(dict(map(tuple, visit.ask(groups_had(terms))))) if has_shares else ()
    if (row := visit.ask(best_item(terms, due), step=order.step, shift=order.shift).first()) is None:
        return None
    item = ItemRow(*row)
    sole_case_id = None if terms.repeat_cases else item.case_id
    return add_task(visit, item, position, slot=_free_slot(visit, item.id), sole_case_id=sole_case_id)


def _free_slot(visit: Visit, item_id: int) -> int | None:
    """Slots are numbered on, unless the item has only so many."""
    most = visit.protocol.assignment.per_item
    if not (most or visit.holder.adjudicator):
        return (visit.ask(_LAST_SLOT, item=item_id).scalar() or 0) + 1
    taken = set(visit.ask(_SLOTS, item=item_id).scalars())
    slots = [ADJUDICATORS_SLOT] if visit.holder.adjudicator else range(1, (most or 0) + 1)
    return next((slot for slot in slots if slot not in taken), None)
