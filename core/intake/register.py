"""Finding, creating and joining cases by the keyed hashes of what they go by."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from core.intake.scrubbing import name_words, scrub_stored_reports, words_to_conceal
from core.patients import OLDEST_AGE, PATIENT, date_shift, known_patient, move_to_patient, new_patient
from core.pseudonyms import Pseudonyms
from db import Case, Identifier, Item, Patient, Submission
from domain.ages import is_placeholder
from domain.errors import CoxaError
from domain.records import IdentifierKind, TextKind

EXAMINATION_KINDS = (IdentifierKind.STUDY_UID, IdentifierKind.ACCESSION, IdentifierKind.CASE_ID)


@dataclass(frozen=True)
class Key:
    kind: IdentifierKind
    digest: str

    @classmethod
    def of(cls, pseudonyms: Pseudonyms, kind: IdentifierKind, value: str) -> Key:
        return cls(kind, pseudonyms.digest(kind.name, value))


class Register:
    """The cases that a batch of films or rows may concern, fetched together within one transaction."""

    def __init__(
        self, session: Session, pseudonyms: Pseudonyms, keys: Sequence[Key], patient_ids: Iterable[str]
    ) -> None:
        self.session, self.pseudonyms = session, pseudonyms
        self.cases_added = 0
        self.held_back: list[Case] = []  # new, and left out of the session to be inserted together
        session.autoflush = False
        known = select(Identifier.case_id).where(Identifier.digest.in_({key.digest for key in keys}))
        related = (Case.identifiers, Case.films, Case.texts, Case.labels, Case.patient)
        self._cases: dict[str, list[Case]] = defaultdict(list)
        for case in session.scalars(
            select(Case).where(Case.id.in_(known)).options(*map(selectinload, related))
        ):
            for identifier in case.identifiers:
                self._cases[identifier.digest].append(case)
        digests = {pseudonyms.digest(PATIENT, patient_id) for patient_id in patient_ids}
        patients = session.scalars(select(Patient).where(Patient.digest.in_(digests)))
        self._patients = {patient.digest: patient for patient in patients}
        likely = {self._code(key, 0) for key in keys if key.kind is not IdentifierKind.AWAITED_FILE}
        taken = set(session.scalars(select(Case.code).where(Case.code.in_(likely))))
        self._is_taken = {code: code in taken for code in likely}

    def find(self, key: Key) -> list[Case]:
        return list(self._cases[key.digest])

    def first(self, keys: Iterable[Key]) -> Case | None:
        return next((case for key in keys for case in self._cases[key.digest]), None)

    def create(self, seed: Key) -> Case:
        codes = (self._code(seed, attempt) for attempt in count())
        case = Case(code=next(filter(self._is_free, codes)), synthetic=False, covariates={})
        self._is_taken[case.code] = True
        self.held_back.append(case)
        self.cases_added += 1
        return case

    def attach(self, case: Case, keys: Iterable[Key]) -> None:
        held = {identifier.digest for identifier in case.identifiers}
        for key in dict.fromkeys(keys):
            if key.digest not in held:
                case.identifiers.append(Identifier(digest=key.digest, kind=key.kind))
                self._cases[key.digest].append(case)

    def detach(self, case: Case, keys: Iterable[Key]) -> None:
        digests = {key.digest for key in keys}
        for identifier in [identifier for identifier in case.identifiers if identifier.digest in digests]:
            case.identifiers.remove(identifier)
            self._cases[identifier.digest].remove(case)

    def is_other_patient(self, case: Case, patient_id: str) -> bool:
        patient = known_patient(case, self.pseudonyms)
        return bool(patient_id and patient and patient.digest != self.pseudonyms.digest(PATIENT, patient_id))

    def set_patient(self, case: Case, patient_id: str, name: str, mentions: Iterable[str] = ()) -> None:
        """`mentions` are any other names and ids that the case's reports must not hold."""
        words = [*name_words(name), *words_to_conceal(mentions)]
        self.attach(case, (Key.of(self.pseudonyms, IdentifierKind.NAME_WORD, word) for word in words))
        if patient_id and not known_patient(case, self.pseudonyms):
            digest = self.pseudonyms.digest(PATIENT, patient_id)
            if digest not in self._patients:
                self._patients[digest] = new_patient(digest)
            move_to_patient(case, self._patients[digest], self.pseudonyms)
        scrub_stored_reports(case, self.pseudonyms)

    def describe(self, case: Case, examined_on: date | None, covariates: Mapping[str, Any]) -> None:
        case.covariates = case.covariates | pooled(covariates)
        if examined_on and not is_placeholder(examined_on):
            case.shifted_date = examined_on + date_shift(case, self.pseudonyms)
            case.covariates = case.covariates | {"year": examined_on.year}

    def named(self, names: Mapping[str, str]) -> dict[str, str]:
        """Staff and places, as pseudonyms."""
        return {field: self.pseudonyms.code(field, name) for field, name in names.items()}

    def check_can_dissolve(self, case: Case, *, is_copy: bool = False) -> None:
        """A copy's report and label are not lost, as the case that takes it in has them too."""
        rated = self.session.scalar(select(Submission.id).where(Submission.case_id == case.id).limit(1))
        if self.session.scalar(select(Item.id).where(Item.case_id == case.id).limit(1)):
            raise CoxaError(f"it would join case {case.code}, which is in a study, to another")
        has_own = any(text.kind is TextKind.OUTSIDE for text in case.texts) or case.original or case.labels
        if rated or (has_own and not is_copy):
            raise CoxaError(
                f"it would join case {case.code}, which has its own report, label or ratings, to another"
            )

    def absorb(self, target: Case, other: Case) -> None:
        """Moves the films of a case that turns out to be part of another, and removes that case."""
        self.session.add_all(self.held_back)  # moving rows between cases is left to the ORM
        self.held_back.clear()
        keys = keys_of(other)
        self.detach(other, keys)
        self.attach(target, keys)
        if target.patient is None and other.patient is not None:
            move_to_patient(target, other.patient, self.pseudonyms)
        target.synthetic = other.synthetic and (target.synthetic or not target.films)
        target.covariates = other.covariates | target.covariates
        if target.shifted_date is None and other.shifted_date is not None:
            true_date = other.shifted_date - date_shift(other, self.pseudonyms)
            self.describe(target, true_date, {})
        held = {film.digest for film in target.films}
        for film in [film for film in other.films if film.digest not in held]:
            other.films.remove(film)
            target.films.append(film)
        self.session.flush()
        self.session.delete(other)
        self.cases_added -= 1

    def _code(self, seed: Key, attempt: int) -> str:
        return self.pseudonyms.code("case", f"{seed.digest}/{attempt}")

    def _is_free(self, code: str) -> bool:
        if code not in self._is_taken:
            self._is_taken[code] = self.session.scalar(select(Case.id).filter_by(code=code)) is not None
        return not self._is_taken[code]


def keys_of(case: Case) -> list[Key]:
    return [Key(identifier.kind, identifier.digest) for identifier in case.identifiers]


def goes_by_another(case: Case, key: Key) -> bool:
    """Whether the case has an identifier of this kind, and this one is not it."""
    held = {identifier.digest for identifier in case.identifiers if identifier.kind is key.kind}
    return bool(held) and key.digest not in held


def pooled(covariates: Mapping[str, Any]) -> dict[str, Any]:
    return {name: min(value, OLDEST_AGE) if name == "age" else value for name, value in covariates.items()}
