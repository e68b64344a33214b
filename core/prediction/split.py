"""The workspace's one split, by patient."""

from collections import defaultdict
from collections.abc import Callable
from itertools import cycle

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.workspace import Workspace
from db import Case, Patient
from domain.findings import FractureType
from domain.records import Split

# Patients are dealt out 70/20/10, class by class, so that even a small set has each class in each part.
DEAL = [
    {2: Split.VALIDATION, 5: Split.TEST, 8: Split.VALIDATION}.get(turn, Split.TRAIN) for turn in range(10)
]


def deal(patients: dict[Case, Patient], labelled: dict[Case, FractureType]) -> None:
    """Gives each patient who has no part of the split yet one, for good."""
    stratum_of: dict[Patient, FractureType] = {}
    for case, fracture in labelled.items():
        if fracture.is_fracture or patients[case] not in stratum_of:
            stratum_of[patients[case]] = fracture
    strata = defaultdict(list)
    for patient, fracture in stratum_of.items():
        strata[fracture].append(patient)
    for stratum in strata.values():
        # Those already placed come first, so that a trickle of imports continues the deal.
        stratum.sort(key=lambda patient: (patient.split is None, patient.digest))
        for patient, split in zip(stratum, cycle(DEAL), strict=False):
            patient.split = patient.split or split


def keeping_deal[Result](workspace: Workspace, work: Callable[[Session], Result]) -> Result:
    """Runs work that reads many cases and deals their patients a part, and then stores what it changed.

    It takes the turn to write only for that, as raters' answers wait meanwhile. If a case has been moved
    in between, the work is done again.
    """
    while True:
        with workspace.read() as session, session.no_autoflush:
            before, result = _places(session), work(session)
            changed = [*session.new, *filter(session.is_modified, session.dirty)]
        if not changed:
            return result
        with workspace.write() as session:
            if before <= _places(session):
                session.add_all(changed)
                return result


def without_keeping[Result](workspace: Workspace, work: Callable[[Session], Result]) -> Result:
    """The same, storing nothing."""
    with workspace.read() as session, session.no_autoflush:
        return work(session)


def _places(session: Session) -> set[tuple[object, ...]]:
    return set(
        map(tuple, session.execute(select(Case.id, Patient.id, Patient.split).outerjoin(Case.patient)))
    )
