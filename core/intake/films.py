"""Adding an image file's films to their case."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple

from core.imaging.header import Header
from core.intake.arrivals import Arrival
from core.intake.file_names import names_of_file
from core.intake.outcome import ImportOutcome
from core.intake.recording import says_the_same
from core.intake.register import EXAMINATION_KINDS, Key, Register, goes_by_another, keys_of, pooled
from db import Case
from domain.errors import CoxaError
from domain.findings import Box
from domain.records import IdentifierKind

CASE_FIELDS = ("age", "sex")  # the header fields that are about the patient, not the film


def about_patient(header: Header) -> dict[str, str | float]:
    return {name: header.fields[name] for name in CASE_FIELDS if name in header.fields}


def file_arrival(
    register: Register, arrival: Arrival, outcome: ImportOutcome, *, listed: bool, boxes: Sequence[Box] = ()
) -> Case:
    """Raises CoxaError, having changed nothing, if the film contradicts the case that it belongs to.

    A renamed copy of a film is that film, unless it is `listed` in a table, which then has the say.
    """
    case = register.first(arrival.contents) or _case_for(register, arrival)
    if case is None and arrival.copy_of and not listed:
        case = register.first([arrival.copy_of])
    if case and arrival.study:
        case = _with_waiting_row(register, arrival, case)
    case = case or register.create(arrival.study or arrival.contents[0])
    register.attach(case, [*arrival.contents, *arrival.names, *arrival.own_keys])
    as_upload = names_of_file(arrival.source.path, uploaded=True)
    awaited_as_upload = [Key.of(register.pseudonyms, IdentifierKind.AWAITED_FILE, name) for name in as_upload]
    register.detach(case, [*arrival.awaited_as, *awaited_as_upload])

    header, held = arrival.header, {film.digest: film for film in case.films}
    new = {film.digest: film for film in arrival.films if film.digest not in held}
    if boxes:
        (held | new)[arrival.films[0].digest].boxes = [list(astuple(box)) for box in boxes]
    identity = header.identity
    if arrival.films:  # a known film may come again with a name that its first copy lacked
        register.set_patient(case, identity.patient_id, identity.patient_name, identity.mentions)
    if not new:
        outcome.known_films += 1
        return case
    register.describe(case, identity.examined_on, about_patient(header) | case.covariates)
    case.synthetic = header.synthetic and (case.synthetic or not case.films)
    for film in new.values():
        film.header = pooled(header.fields) | register.named(identity.named)
        case.films.append(film)
    outcome.new_films += len(new)
    return case


def _with_waiting_row(register: Register, arrival: Arrival, case: Case) -> Case:
    """A row may wait for this very film, while another film of its study has already made a case."""
    identity = arrival.header.identity
    own_keys = [*keys_of(case), *arrival.own_keys]
    waiting = [
        other
        for other in dict.fromkeys(found for key in arrival.awaited_as for found in register.find(key))
        if not (other is case or other.films or register.is_other_patient(other, identity.patient_id))
        and not any(goes_by_another(other, key) for key in own_keys if key.kind in EXAMINATION_KINDS)
    ]
    if len(waiting) != 1:
        return case
    (row,) = waiting
    for each in (row, case):  # even a row that stays unmatched is about this patient
        register.set_patient(each, "", identity.patient_name, identity.mentions)
    with suppress(CoxaError):
        if says_the_same(row, case):  # the table has a row for each film
            register.check_can_dissolve(row, is_copy=True)
            register.absorb(case, row)
            return case
        register.check_can_dissolve(case)
        register.absorb(row, case)
        return row
    return case


def _case_for(register: Register, arrival: Arrival) -> Case | None:
    """The case of the film's study, or else the one case that a table has set up for it."""
    patient_id = arrival.header.identity.patient_id
    stated = list(filter(None, (arrival.study, arrival.accession)))
    for key in (*stated, *arrival.awaited_as):
        cases = register.find(key)
        if key is not arrival.study:
            cases = [case for case in cases if not any(goes_by_another(case, own) for own in stated)]
        matching = [case for case in cases if not register.is_other_patient(case, patient_id)]
        if len(matching) == 1:
            return matching[0]
        if cases and not matching and key.kind is not IdentifierKind.AWAITED_FILE:
            raise CoxaError(f"its {key.kind} belongs to case {cases[0].code}, which is another patient's")
    return None
