"""Which examinations follow another. After surgery, the hardware would give the label away."""

from datetime import timedelta
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import Session

from db import Case

EPISODE_GAP = timedelta(days=180)  # a longer silence starts a new episode


def follow_ups(session: Session) -> set[int]:
    """The ids of the cases that come after their episode's first day. Labelled or not, every case counts."""
    dated = select(Case.id, Case.patient_id, Case.shifted_date).where(
        Case.patient_id.is_not(None), Case.shifted_date.is_not(None)
    )
    later: set[int] = set()
    for earlier, case in pairwise(session.execute(dated.order_by(Case.patient_id, Case.shifted_date))):
        gap = case.shifted_date - earlier.shifted_date
        if case.patient_id == earlier.patient_id and gap <= EPISODE_GAP and (gap or earlier.id in later):
            later.add(case.id)
    return later
