"""Giving a case its patient. Stored dates are shifted per patient, so the two go together."""

from datetime import timedelta

from core.pseudonyms import Pseudonyms, short_code
from db import Case, Patient

PATIENT = "patient"  # the kind of identifier that a patient id is hashed as
OLDEST_AGE = 90  # higher ages are rare enough to identify someone, so they are stored as this


def new_patient(digest: str) -> Patient:
    return Patient(digest=digest, code=short_code(digest))


def date_shift(case: Case, pseudonyms: Pseudonyms) -> timedelta:
    return pseudonyms.date_shift(case.patient.digest if case.patient else case.code)


def move_to_patient(case: Case, patient: Patient, pseudonyms: Pseudonyms) -> None:
    earlier_shift = date_shift(case, pseudonyms)
    case.patient = patient
    if case.shifted_date:
        case.shifted_date += date_shift(case, pseudonyms) - earlier_shift
