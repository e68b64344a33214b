"""A crossover's schedule. Each half of the cases is read aided in one session and unaided in the other."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from sqlalchemy import func, select

from core.studies.running.order import order_seed
from core.studies.running.slots import add_task
from core.studies.running.visit import IS_OWN, ItemRow, TaskRow, Visit
from db import Item, Participant, Submission, Task

_FIRST_SESSION_ENDED = select(func.max(Submission.created_at)).join(Task).where(IS_OWN, Task.session == 1)

# Which half is aided in the first session, and whether a session starts with its aided block.
ROTATIONS = ((0, False), (1, True), (0, True), (1, False))


def schedule(visit: Visit) -> None:
    """The least used rotation goes to each new reader, so that those who never start unbalance nothing."""
    holder = visit.holder
    others = select(Participant.rotation).filter_by(study_id=holder.study_id, revoked=False)
    rotation = min(range(len(ROTATIONS)), key=Counter(visit.connection.scalars(others)).__getitem__)
    visit.change(holder, rotation=rotation)
    first_aided_half, starts_aided = ROTATIONS[rotation]
    drawn = select(Item.finding, *ItemRow.columns()).where(Item.study_id == holder.study_id)
    rows = visit.connection.execute(drawn.order_by(Item.number)).all()
    by_finding = dict.fromkeys(row.case_id for row in sorted(rows, key=lambda row: row.finding))
    half, items = dict(zip(by_finding, cycle((0, 1)), strict=False)), [ItemRow(*row[1:]) for row in rows]

    def block(item: ItemRow) -> tuple[int, bool]:
        aided = item.prediction_id is not None
        return 1 if aided == (half[item.case_id] == first_aided_half) else 2, aided != starts_aided

    shuffled = Random(order_seed(visit)).sample(items, len(items))
    for position, item in enumerate(sorted(shuffled, key=block), start=1):
        add_task(visit, item, position, slot=holder.number, session=block(item)[0])


def washout_ends(visit: Visit, task: TaskRow) -> datetime | None:
    """From when a task of the second session may be read."""
    ended: datetime | None = None if task.session == 1 else visit.ask(_FIRST_SESSION_ENDED).scalar()
    return ended and ended + timedelta(days=visit.protocol.assignment.washout_days)
