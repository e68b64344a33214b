"""Giving a case its patient. Stored dates are shifted per patient, so the two go together."""

from datetime import timedelta

from sqlalchemy import ColumnElement, or_, select

from core.pseudonyms import Pseudonyms, short_code
from db import Case, Identifier, Patient
from domain.records import IdentifierKind, Split

PATIENT = "patient"  # the kind of identifier that a patient id is hashed as
OLDEST_AGE = 90  # higher ages are rare enough to identify someone, so they are stored as this
SEARCHABLE = (IdentifierKind.ACCESSION, IdentifierKind.CASE_ID, IdentifierKind.STUDY_UID, IdentifierKind.FILE)


def new_patient(digest: str) -> Patient:
    return Patient(digest=digest, code=short_code(digest))


def stand_in_digest(case: Case, pseudonyms: Pseudonyms) -> str:
    """For the patient of a case that has no patient id, but needs a place in the split."""
    return pseudonyms.digest("lone case", case.code)


def known_patient(case: Case, pseudonyms: Pseudonyms) -> Patient | None:
    return case.patient if case.patient and case.patient.digest != stand_in_digest(case, pseudonyms) else None


def goes_by(name: str, pseudonyms: Pseudonyms) -> ColumnElement[bool]:
    """Whether this is the whole of a case's or its patient's code, or of an id that they came in with."""
    digests, code = [pseudonyms.digest(kind.name, name) for kind in SEARCHABLE], name.strip().upper()
    is_patient = or_(Patient.code == code, Patient.digest == pseudonyms.digest(PATIENT, name))
    return or_(
        Case.code == code,
        Case.id.in_(select(Identifier.case_id).where(Identifier.digest.in_(digests))),
        Case.patient_id.in_(select(Patient.id).where(is_patient).correlate(None)),
    )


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
