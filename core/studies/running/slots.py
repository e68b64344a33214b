"""Who rates what. A slot is a row that a unique constraint lets only one participant hold."""

import secrets
from collections import Counter
from datetime import timedelta
from itertools import count, cycle, islice, takewhile
from random import Random
from typing import Any

from sqlalchemy import ColumnElement, Select, case, exists, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from core.studies.protocol import Design, Method, Protocol
from core.studies.protocol.model import PURPOSIVE_SET, RANDOM
from db import Item, Participant, Task, now

ADJUDICATORS_SLOT = 0
CHECK_POINTS = 5
CHECKED_WITHIN = 20  # items from the start, where a rater has no quota
SHUFFLE_PRIME = 20_011  # small enough to keep its products within 32 bits
ATTEMPTS = 20
_SLOTS_TAKEN = (
    select(func.count())
    .where(Task.item_id == Item.id, Task.slot > ADJUDICATORS_SLOT)
    .correlate(Item)
    .scalar_subquery()
)
_IN_HAND = Item.id.in_(select(Task.item_id).where(Task.revision == 0, Task.slot > ADJUDICATORS_SLOT))


def current_task(session: Session, participant: Participant, protocol: Protocol) -> Task | None:
    """The task in hand, after claiming new ones if there is none."""
    waiting = select(Task).filter_by(participant_id=participant.id, revision=0).order_by(Task.position)
    task = session.scalar(waiting.limit(1))
    if task and (task.slot is None or _is_taken_back(participant, task)):
        for doubtful in session.scalars(waiting).all():
            if not keeps(session, participant, doubtful, protocol):
                session.delete(doubtful)
        task = session.scalar(waiting.limit(1))
    return task or next(iter(_claim(session, participant, protocol)), None)


def keeps(session: Session, participant: Participant, task: Task, protocol: Protocol) -> bool:
    """Whether a task is still theirs. A lapsed one is theirs again if its item has room."""
    if _is_taken_back(participant, task):
        return False
    if task.slot is None and (slot := _free_slot(session, participant, task.item_id, protocol)) is not None:
        try:
            with session.begin_nested():
                task.slot = slot
        except IntegrityError:
            return False
    return task.slot is not None


def count_progress(session: Session, participant: Participant, protocol: Protocol) -> tuple[int, int]:
    """How many items they have answered, and how many they can expect in all."""
    own = select(func.count().filter(Task.revision > 0), func.count()).filter_by(
        participant_id=participant.id
    )
    answered, held = session.execute(own).one()
    quota = protocol.assignment.per_rater
    if protocol.design is Design.CROSSOVER or (quota and held >= quota):
        return answered, held
    unit = Item.id if protocol.assignment.repeat_cases else Item.case_id
    more = _claimable(participant, protocol).with_only_columns(unit).distinct().limit(quota and quota - held)
    return answered, held + session.execute(select(func.count()).select_from(more.subquery())).scalar_one()


def may_come_free(session: Session, participant: Participant, protocol: Protocol) -> bool:
    """Whether someone without a quota should look in again: others hold items that they may yet drop."""
    if protocol.assignment.per_rater or not protocol.assignment.per_item:
        return False
    return session.scalar(_unmet(participant, protocol).where(_IN_HAND).limit(1)) is not None


def release_slots(session: Session, *whose: ColumnElement[bool]) -> None:
    """The tasks and their drafts stay, in case the participants return."""
    absent = exists().where(Participant.id == Task.participant_id, *whose)
    lapsed = update(Task).where(Task.revision == 0, Task.slot.is_not(None), absent).values(slot=None)
    session.execute(lapsed.execution_options(synchronize_session=False))


def new_task(participant: Participant, protocol: Protocol, position: int, **columns: Any) -> Task:
    random = Random(f"{protocol.seed} checks {participant.number}")
    within = min(protocol.assignment.per_rater or CHECKED_WITHIN, participant.study.case_flow["Cases drawn"])
    checked = random.sample(range(1, within + 1), min(within, protocol.assignment.attention_checks))
    expected = {at: random.randint(1, CHECK_POINTS) for at in checked}.get(position)
    ticket = secrets.token_hex(16)
    return Task(ticket=ticket, participant_id=participant.id, position=position, expected=expected, **columns)


def _is_taken_back(participant: Participant, task: Task) -> bool:
    return participant.by_open_link and not task.item.approved


def _claim(session: Session, participant: Participant, protocol: Protocol) -> list[Task]:
    """One item at a time, so that a drop-out holds up little. A scarce set is reserved whole."""
    assignment = protocol.assignment
    if protocol.design is Design.CROSSOVER:
        return []
    absent_since = now() - timedelta(hours=assignment.hold_hours)
    release_slots(session, Participant.study_id == participant.study_id, Participant.seen_at < absent_since)
    own = select(func.count(), func.max(Task.position)).filter_by(participant_id=participant.id)
    held, last = session.execute(own).one()
    room = assignment.per_rater - held if assignment.per_rater and not participant.adjudicator else 1
    positions = islice(count((last or 0) + 1), room if assignment.per_item else min(room, 1))
    claims = (_claim_one(session, participant, protocol, position) for position in positions)
    return list(filter(None, takewhile(bool, claims)))


def _claim_one(session: Session, participant: Participant, protocol: Protocol, position: int) -> Task | None:
    best = _claimable(participant, protocol).order_by(*_preferences(session, participant, protocol)).limit(1)
    for _ in range(ATTEMPTS):
        if (item := session.execute(best).first()) is None:
            return None
        if (slot := _free_slot(session, participant, item.id, protocol)) is None:
            continue
        sole_case_id = None if protocol.assignment.repeat_cases else item.case_id
        task = new_task(
            participant, protocol, position, item_id=item.id, slot=slot, sole_case_id=sole_case_id
        )
        try:
            with session.begin_nested():
                session.add(task)
        except IntegrityError:  # someone else was first
            continue
        return task
    return None


def _unmet(participant: Participant, protocol: Protocol) -> Select[int, int]:
    met = Task.item_id == Item.id if protocol.assignment.repeat_cases else Task.sole_case_id == Item.case_id
    return select(Item.id, Item.case_id).where(
        Item.study_id == participant.study_id, ~exists().where(Task.participant_id == participant.id, met)
    )


def _claimable(participant: Participant, protocol: Protocol) -> Select[int, int]:
    items = _unmet(participant, protocol)
    if participant.adjudicator:
        return items.where(
            Item.disputed, ~exists().where(Task.item_id == Item.id, Task.slot == ADJUDICATORS_SLOT)
        )
    if protocol.assignment.per_item:
        items = items.where(protocol.assignment.per_item > _SLOTS_TAKEN)
    return items.where(Item.approved) if participant.by_open_link else items


def _free_slot(session: Session, participant: Participant, item_id: int, protocol: Protocol) -> int | None:
    taken = set(session.scalars(select(Task.slot).filter_by(item_id=item_id)))
    if participant.adjudicator:
        return None if ADJUDICATORS_SLOT in taken else ADJUDICATORS_SLOT
    slots = range(1, (protocol.assignment.per_item or len(taken) + 1) + 1)
    return next((slot for slot in slots if slot not in taken), None)


def _preferences(session: Session, participant: Participant, protocol: Protocol) -> list[ColumnElement[Any]]:
    random = Random(f"{protocol.seed} order {participant.number}")
    step, shift = random.randrange(1, SHUFFLE_PRIME), random.randrange(SHUFFLE_PRIME)
    seeded = [(Item.number % SHUFFLE_PRIME * step + shift) % SHUFFLE_PRIME, Item.number.asc()]
    if protocol.design is Design.LABELLING:  # finishing cases lets the adjudicator begin
        return [_SLOTS_TAKEN.desc(), *seeded]
    if not protocol.assignment.per_rater:
        return seeded
    group = Item.stratum if protocol.sampling.method is Method.PURPOSIVE else Item.arm
    had = Counter(session.scalars(select(group).join(Task).where(Task.participant_id == participant.id)))
    due = _groups_due(protocol, had, random)
    turn = case({name: place for place, name in enumerate(due)}, value=group, else_=len(due))
    # Of two items with as many slots taken, the one that someone still has in hand has fewer ratings.
    return [_SLOTS_TAKEN.asc(), _IN_HAND.desc(), turn, *seeded]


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
