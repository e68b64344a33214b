"""Adding image files to cases."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import bindparam, select

from core.film_store import has_files, store_film
from core.imaging import Header, decode_radiograph, read_bytes
from core.intake.file_names import names_of_file
from core.intake.outcome import ImportOutcome, Problem
from core.intake.register import Key, Register, goes_by_another, pooled
from core.workspace import Workspace
from db import Case, Identifier, StoredFilm
from domain.errors import CoxaError
from domain.records import IdentifierKind

CASE_FIELDS = ("age", "sex")  # the header fields that are about the patient, not the film
FILMS_BY_CONTENT = (
    select(StoredFilm.digest)
    .join(Identifier, Identifier.case_id == StoredFilm.case_id)
    .where(Identifier.digest == bindparam("content"))
)


@dataclass(frozen=True)
class Arrival:
    """A file that is ready to be filed. Without a film, this very file was imported before."""

    path: Path
    contents: list[Key]  # what it holds, together with its name
    copy_of: Key | None  # its pixels alone, if it has no header to go by
    names: list[Key]
    awaited_as: list[Key]
    film: StoredFilm | None
    header: Header
    study: Key | None
    accession: Key | None

    @property
    def keys(self) -> list[Key]:
        return [*self.contents, *self.awaited_as, *self.own_keys]

    @property
    def own_keys(self) -> list[Key]:
        return list(filter(None, (self.copy_of, self.study, self.accession)))


def receive(workspace: Workspace, path: Path) -> Arrival | Problem:
    """Decodes and stores one file's pixels. It writes no rows, so several can run at once."""

    def key(kind: IdentifierKind, value: str) -> Key:
        return Key.of(workspace.pseudonyms, kind, value)

    film, header = None, Header()
    try:
        data = read_bytes(path)
        contents = [key(IdentifierKind.CONTENT, f"{hashlib.sha256(data).hexdigest()}/{path.name}")]
        if not _is_stored(workspace, contents[0]):
            radiograph = decode_radiograph(data)
            film, header = store_film(workspace, radiograph.film), radiograph.header
    except CoxaError as error:
        return Problem(str(path), str(error))
    identity = header.identity
    copy_of = None
    if film and not (identity.study_uid or identity.accession_number):
        pixels = f"{film.digest}/{identity.patient_id}"
        copy_of = key(IdentifierKind.CONTENT, pixels)
        contents.append(key(IdentifierKind.CONTENT, f"{pixels}/{path.name}"))
    names = names_of_file(path, uploaded=path.is_relative_to(workspace.uploads))
    return Arrival(
        path=path,
        contents=contents,
        copy_of=copy_of,
        names=[key(IdentifierKind.FILE, name) for name in names],
        awaited_as=[key(IdentifierKind.AWAITED_FILE, name) for name in names],
        film=film,
        header=header,
        study=key(IdentifierKind.STUDY_UID, identity.study_uid) if identity.study_uid else None,
        accession=key(IdentifierKind.ACCESSION, identity.accession_number)
        if identity.accession_number
        else None,
    )


def _is_stored(workspace: Workspace, content: Key) -> bool:
    """With its pixel files in place, so that importing again mends a damaged workspace."""
    with workspace.engine.connect() as connection:
        digests = connection.scalars(FILMS_BY_CONTENT, {"content": content.digest}).all()
    return bool(digests) and all(has_files(workspace, digest) for digest in digests)


def file_arrival(register: Register, arrival: Arrival, outcome: ImportOutcome, *, listed: bool) -> Case:
    """Raises CoxaError, having changed nothing, if the film contradicts the case that it belongs to.

    A renamed copy of a film is that film, unless it is `listed` in a table, which then has the say.
    """
    case = register.first(arrival.contents) or _case_for(register, arrival)
    if case is None and arrival.copy_of and not listed:
        case = register.first([arrival.copy_of])
    case = case or register.create(arrival.study or arrival.contents[0])
    register.attach(case, [*arrival.contents, *arrival.names, *arrival.own_keys])
    as_upload = names_of_file(arrival.path, uploaded=True)
    awaited_as_upload = [Key.of(register.pseudonyms, IdentifierKind.AWAITED_FILE, name) for name in as_upload]
    register.detach(case, [*arrival.awaited_as, *awaited_as_upload])
    film, header = arrival.film, arrival.header
    if film is None or film.digest in {held.digest for held in case.films}:
        outcome.known_films += 1
        return case
    register.set_patient(case, header.identity.patient_id, header.identity.patient_name)
    about_patient = {name: header.fields[name] for name in CASE_FIELDS if name in header.fields}
    register.describe(case, header.identity.examined_on, about_patient | case.covariates)
    case.synthetic = header.synthetic and (case.synthetic or not case.films)
    film.header = pooled(header.fields) | register.named(header.identity.named)
    case.films.append(film)
    outcome.new_films += 1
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
