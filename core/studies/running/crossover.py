"""A crossover's schedule. Each half of the cases is read aided in one session and unaided in the other."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from core.studies.protocol import Protocol
from core.studies.running.slots import new_task
from db import Item, Participant, Submission, Task

# Which half is aided in the first session, and whether a session starts with its aided block.
ROTATIONS = ((0, False), (1, True), (0, True), (1, False))


def schedule(session: Session, participant: Participant, protocol: Protocol) -> None:
    """The least used rotation goes to each new reader, so that those who never start unbalance nothing."""
    others = select(Participant.rotation).filter_by(study_id=participant.study_id, revoked=False)
    used = Counter(session.scalars(others))
    participant.rotation = min(range(len(ROTATIONS)), key=used.__getitem__)
    first_aided_half, starts_aided = ROTATIONS[participant.rotation]
    items = session.scalars(select(Item).filter_by(study_id=participant.study_id).order_by(Item.number)).all()
    by_finding = dict.fromkeys(item.case_id for item in sorted(items, key=lambda item: item.finding))
    half = dict(zip(by_finding, cycle((0, 1)), strict=False))

    def block(item: Item) -> tuple[int, bool]:
        aided = item.prediction_id is not None
        return 1 if aided == (half[item.case_id] == first_aided_half) else 2, aided != starts_aided

    shuffled = Random(f"{protocol.seed} order {participant.number}").sample(items, len(items))
    session.add_all(
        new_task(
            participant, protocol, position, item_id=item.id, slot=participant.number, session=block(item)[0]
        )
        for position, item in enumerate(sorted(shuffled, key=block), start=1)
    )


def washout_ends(session: Session, task: Task, protocol: Protocol) -> datetime | None:
    """From when a task of the second session may be read."""
    if task.session == 1:
        return None
    first_session = (Task.participant_id == task.participant_id, Task.session == 1)
    ended = session.scalar(select(func.max(Submission.created_at)).join(Task).where(*first_session))
    return ended and ended + timedelta(days=protocol.assignment.washout_days)
