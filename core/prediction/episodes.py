"""Which examinations follow another. After surgery, the hardware would give the label away."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.labels import best_label
from core.reading.site import read_stored
from core.reports.reader import Reader, Status
from db import Case, StoredReading, Text
from db.queries import current_text_id
from domain.findings import FractureType
from domain.records import TextKind

EPISODE_GAP = timedelta(days=180)  # a longer silence starts a new episode
IMPLANTS = ("fixation_device", "prosthesis")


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


def after_surgery(session: Session, cases: Sequence[Case]) -> set[int]:
    """Where dates cannot tell: a fracture patient's report that names an implant and no new fracture."""
    fractured = [case for case in cases if (label := best_label(case.labels)) and label.fracture.is_fracture]
    patients, ids = {case.patient_id for case in fractured} - {None}, {case.id for case in fractured}
    ids |= {case.id for case in cases if case.patient_id in patients}
    without_a_fracture = (
        select(Case.id, Text.body)
        .join(Text, Text.id == current_text_id(TextKind.ORIGINAL))
        .join(StoredReading, StoredReading.text_id == Text.id)
        .where(StoredReading.fracture.in_([FractureType.NONE, FractureType.UNKNOWN]))
    )
    return {
        case_id
        for case_id, body in session.execute(without_a_fracture)
        if case_id in ids
        and any(
            each.concept_id in IMPLANTS and each.status is not Status.NEGATED
            for each in read_stored(Reader(), body).mentions
        )
    }
