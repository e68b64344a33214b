"""Who rates what. A slot is a row that a unique constraint lets only one participant hold."""

import secrets
from collections import Counter
from datetime import timedelta
from itertools import count, cycle, islice, takewhile
from random import Random
from typing import Any

from sqlalchemy import ColumnElement, Update, bindparam, exists, func, select, update
from sqlalchemy.orm import Session

from core.studies.protocol import Design, Method, Protocol
from core.studies.protocol.model import PURPOSIVE_SET, RANDOM
from core.studies.running.claimable import (
    ADJUDICATORS_SLOT,
    IS_OWN,
    MOST,
    SHIFT,
    SHUFFLE_PRIME,
    STEP,
    STUDY,
    Terms,
    best_item,
    count_claimable,
    groups_had,
    held_by_others,
    whose,
)
from db import Participant, Task, now

CHECK_POINTS = 5
CHECKED_WITHIN = 20  # items from the start, where a rater has no quota
NO_QUOTA = 10**9

_WAITING = select(Task).where(IS_OWN, Task.revision == 0).order_by(Task.position)
_FIRST_WAITING = _WAITING.limit(1)
_HELD = select(func.count().filter(Task.revision > 0), func.count(), func.max(Task.position)).where(IS_OWN)
_SLOTS = select(Task.slot).where(Task.item_id == bindparam("item"))


def _releasing(*conditions: ColumnElement[bool]) -> Update:
    absent = exists().where(Participant.id == Task.participant_id, *conditions)
    lapsed = update(Task).where(Task.revision == 0, Task.slot.is_not(None), absent).values(slot=None)
    return lapsed.execution_options(synchronize_session=False)


_RELEASE_LAPSED = _releasing(Participant.study_id == STUDY, Participant.seen_at < bindparam("absent_since"))


def current_task(session: Session, participant: Participant, protocol: Protocol) -> Task | None:
    """The task in hand, after claiming new ones if there is none."""
    own = whose(participant)
    task = session.scalar(_FIRST_WAITING, own)
    if task and (task.slot is None or _is_taken_back(participant, task)):
        for doubtful in session.scalars(_WAITING, own).all():
            if not keeps(session, participant, doubtful, protocol):
                session.delete(doubtful)
        task = session.scalar(_FIRST_WAITING, own)
    return task or next(iter(_claim(session, participant, protocol)), None)


def keeps(session: Session, participant: Participant, task: Task, protocol: Protocol) -> bool:
    """Whether a task is still theirs. A lapsed one is theirs again if its item has room."""
    if _is_taken_back(participant, task):
        return False
    if task.slot is None:
        task.slot = _free_slot(session, participant, task.item_id, protocol)
    return task.slot is not None


def count_progress(session: Session, participant: Participant, protocol: Protocol) -> tuple[int, int]:
    """How many items they have answered, and how many they can expect in all."""
    answered, held, _ = session.execute(_HELD, whose(participant)).one()
    room = (protocol.assignment.per_rater or NO_QUOTA) - held
    if protocol.design is Design.CROSSOVER or room <= 0:
        return answered, held
    more = count_claimable(Terms.of(participant, protocol))
    return answered, held + session.execute(more, whose(participant) | {MOST.key: room}).scalar_one()


def may_come_free(session: Session, participant: Participant, protocol: Protocol) -> bool:
    """Whether someone without a quota should look in again: others hold items that they may yet drop."""
    if protocol.assignment.per_rater or not protocol.assignment.per_item:
        return False
    return session.scalar(held_by_others(Terms.of(participant, protocol)), whose(participant)) is not None


def release_slots(session: Session, *conditions: ColumnElement[bool]) -> None:
    """The tasks and their drafts stay, in case the participants return."""
    session.execute(_releasing(*conditions))


def new_task(participant: Participant, protocol: Protocol, position: int, **columns: Any) -> Task:
    random = Random(f"{protocol.seed} checks {participant.number}")
    within = min(protocol.assignment.per_rater or CHECKED_WITHIN, participant.study.case_flow["Cases drawn"])
    checked = random.sample(range(1, within + 1), min(within, protocol.assignment.attention_checks))
    expected = {at: random.randint(1, CHECK_POINTS) for at in checked}.get(position)
    ticket = secrets.token_hex(16)
    columns = {"session": 1} | columns  # known before it is written
    return Task(ticket=ticket, participant_id=participant.id, position=position, expected=expected, **columns)


def _is_taken_back(participant: Participant, task: Task) -> bool:
    return participant.by_open_link and not task.item.approved


def _claim(session: Session, participant: Participant, protocol: Protocol) -> list[Task]:
    """One item at a time, so that a drop-out holds up little. A scarce set is reserved whole."""
    assignment = protocol.assignment
    if protocol.design is Design.CROSSOVER:
        return []
    absent_since = now() - timedelta(hours=assignment.hold_hours)
    session.execute(_RELEASE_LAPSED, {STUDY.key: participant.study_id, "absent_since": absent_since})
    _, held, last = session.execute(_HELD, whose(participant)).one()
    room = assignment.per_rater - held if assignment.per_rater and not participant.adjudicator else 1
    positions = islice(count((last or 0) + 1), room if assignment.per_item else min(room, 1))
    claims = (_claim_one(session, participant, protocol, position) for position in positions)
    return list(filter(None, takewhile(bool, claims)))


def _claim_one(session: Session, participant: Participant, protocol: Protocol, position: int) -> Task | None:
    """Writers take turns, so what is free stays so; the constraints only stand guard."""
    terms, random = Terms.of(participant, protocol), Random(f"{protocol.seed} order {participant.number}")
    order = {STEP.key: random.randrange(1, SHUFFLE_PRIME), SHIFT.key: random.randrange(SHUFFLE_PRIME)}
    due: list[str] = []
    if protocol.assignment.per_rater and not terms.is_labelling:
        due = _groups_due(
            protocol, Counter(dict(session.execute(groups_had(terms), whose(participant)).all())), random
        )
    if (item := session.scalar(best_item(terms, tuple(due)), whose(participant) | order)) is None:
        return None
    slot, sole_case_id = (
        _free_slot(session, participant, item.id, protocol),
        None if terms.repeat_cases else item.case_id,
    )
    session.add(
        task := new_task(participant, protocol, position, item=item, slot=slot, sole_case_id=sole_case_id)
    )
    return task


def _free_slot(session: Session, participant: Participant, item_id: int, protocol: Protocol) -> int | None:
    taken = set(session.scalars(_SLOTS, {"item": item_id}))
    if participant.adjudicator:
        return None if ADJUDICATORS_SLOT in taken else ADJUDICATORS_SLOT
    slots = range(1, (protocol.assignment.per_item or len(taken) + 1) + 1)
    return next((slot for slot in slots if slot not in taken), None)


def _groups_due(protocol: Protocol, had: Counter[str], random: Random) -> list[str]:
    """Each rater gets the arms, or the strata, in their planned shares and in an order of their own."""
    shares = [arm.name for arm in protocol.arms for _ in range(arm.share)] or [""]
    one_round = (
        PURPOSIVE_SET if protocol.sampling.method is Method.PURPOSIVE else random.sample(shares, len(shares))
    )
    deck = list(islice(cycle(one_round), protocol.assignment.per_rater))
    random.shuffle(deck)
    for group in had.elements():
        if group in deck:
            deck.remove(group)
    return list(dict.fromkeys([*deck, RANDOM]))  # random cases fill in for a stratum that has run out
