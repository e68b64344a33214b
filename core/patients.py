"""Giving a case its patient. Stored dates are shifted per patient, so the two go together."""

from datetime import timedelta

from core.pseudonyms import Pseudonyms, short_code
from db import Case, Patient
from domain.records import Split

PATIENT = "patient"  # the kind of identifier that a patient id is hashed as
OLDEST_AGE = 90  # higher ages are rare enough to identify someone, so they are stored as this


def new_patient(digest: str) -> Patient:
    return Patient(digest=digest, code=short_code(digest))


def stand_in_digest(case: Case, pseudonyms: Pseudonyms) -> str:
    """For the patient of a case that has no patient id, but needs a place in the split."""
    return pseudonyms.digest("lone case", case.code)


def known_patient(case: Case, pseudonyms: Pseudonyms) -> Patient | None:
    return case.patient if case.patient and case.patient.digest != stand_in_digest(case, pseudonyms) else None


def date_shift(case: Case, pseudonyms: Pseudonyms) -> timedelta:
    return pseudonyms.date_shift(case.patient.digest if case.patient else case.code)


def move_to_patient(case: Case, patient: Patient, pseudonyms: Pseudonyms) -> None:
    earlier_shift = date_shift(case, pseudonyms)
    # Someone who was trained on under a stand-in can no longer be tested on.
    splits = {patient.split, case.patient and case.patient.split}
    patient.split = next((split for split in Split if split in splits), None)
    case.patient = patient
    if case.shifted_date:
        case.shifted_date += date_shift(case, pseudonyms) - earlier_shift
