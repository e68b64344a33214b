"""Reading one file and storing its pixels. It writes no rows, so several can run at once."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap

from sqlalchemy import bindparam, select

from core.film_store import store_film
from core.imaging.dicom import is_dicom
from core.imaging.header import Header
from core.imaging.kinds import NotAnImageError, OtherObjectError
from core.imaging.reading import decode_file
from core.imaging.structured_reports import StructuredReport
from core.intake.file_names import names_of_file
from core.intake.outcome import Problem
from core.intake.register import Key
from core.intake.sources import Expected, Source, SourceLostError
from core.workspace import Workspace
from db import Identifier, StoredFilm
from domain.errors import CoxaError
from domain.records import IdentifierKind

# A file that is named like this, and is no image, is a problem. Any other is only counted.
IMAGE_ENDINGS = {".dcm", ".dicom", ".ima", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".jp2", ".webp"}
OTHER_FILES = "other files"
FILMS_BY_CONTENT = (
    select(StoredFilm.digest, StoredFilm.rows, StoredFilm.columns)
    .join(Identifier, Identifier.case_id == StoredFilm.case_id)
    .where(Identifier.digest == bindparam("content"))
)


@dataclass(frozen=True)
class Arrival:
    """A file that is ready to be filed. Without films, this very file was imported before."""

    source: Source
    contents: list[Key]  # what it holds, together with its name
    names: list[Key]
    awaited_as: list[Key]
    films: list[StoredFilm] = field(default_factory=list)
    header: Header = field(default_factory=Header)
    copy_of: Key | None = None  # its pixels alone, if it has no header to go by
    study: Key | None = None
    accession: Key | None = None

    @property
    def keys(self) -> list[Key]:
        return [*self.contents, *self.awaited_as, *self.own_keys]

    @property
    def own_keys(self) -> list[Key]:
        return list(filter(None, (self.copy_of, self.study, self.accession)))


@dataclass(frozen=True)
class Skipped:
    kind: str
    imaged_study: str = ""


type Received = Arrival | StructuredReport | Skipped | Problem
type IsWhole = Callable[[str, int, int], bool]  # of a stored film, by its digest and size


def receive(
    workspace: Workspace, source: Source, is_whole: IsWhole, *, even_if_known: bool = False
) -> Received:
    try:
        return _arrival(workspace, source, is_whole, even_if_known=even_if_known)
    except SourceLostError:
        raise
    except CoxaError as error:
        return refusal(source, error)


def image_of(source: Source) -> bytes:
    data = source.image()
    if source.expected is Expected.DICOM_OR_OTHER and not is_dicom(data):
        raise OtherObjectError("it is a picture on a DICOM disc", "pictures beside a DICOMDIR")
    return data


def refusal(source: Source, error: CoxaError) -> Skipped | Problem:
    if isinstance(error, OtherObjectError):
        return Skipped(error.kind, error.imaged_study)
    ending = source.path.suffix.casefold()
    is_named_as_image = ending in IMAGE_ENDINGS or not any(map(str.isalpha, ending))
    should_be_image = {Expected.IMAGE: True, Expected.ANYTHING: is_named_as_image}.get(source.expected, False)
    if isinstance(error, NotAnImageError) and not should_be_image:
        return Skipped(OTHER_FILES)
    return Problem(str(source.path), str(error))


def _arrival(
    workspace: Workspace, source: Source, is_whole: IsWhole, *, even_if_known: bool
) -> Arrival | StructuredReport:
    key, name = partial(Key.of, workspace.pseudonyms), source.path.name
    names = [] if source.instance_uid else names_of_file(source.path, uploaded=source.is_lone_upload)
    arrival = partial(
        Arrival,
        source,
        names=[key(IdentifierKind.FILE, each) for each in names],
        awaited_as=[key(IdentifierKind.AWAITED_FILE, each) for each in names],
    )
    # A PACS is not asked twice for what is here. A file is known only by reading it.
    data = None if source.instance_uid else image_of(source)
    held = source.path.parts[-3] if data is None else hashlib.sha256(data).hexdigest()
    contents = [key(IdentifierKind.CONTENT, f"{held}/{name}")]
    if not even_if_known and _is_stored(workspace, contents[0], is_whole):
        return arrival(contents)
    decoded = decode_file(data or image_of(source))
    if isinstance(decoded, StructuredReport):
        return decoded
    films, identity = [store_film(workspace, film) for film in decoded.films], decoded.header.identity
    copy_of = None
    if not (identity.study_uid or identity.accession_number):
        pixels = f"{'+'.join(film.digest for film in films)}/{identity.patient_id}"
        copy_of = key(IdentifierKind.CONTENT, pixels)
        contents.append(key(IdentifierKind.CONTENT, f"{pixels}/{name}"))
    return arrival(
        contents,
        films=films,
        header=decoded.header,
        copy_of=copy_of,
        study=key(IdentifierKind.STUDY_UID, identity.study_uid) if identity.study_uid else None,
        accession=key(IdentifierKind.ACCESSION, identity.accession_number)
        if identity.accession_number
        else None,
    )


def _is_stored(workspace: Workspace, content: Key, is_whole: IsWhole) -> bool:
    """With its pixel files whole, so that importing again mends a damaged workspace."""
    with workspace.engine.connect() as connection:
        films = connection.execute(FILMS_BY_CONTENT, {"content": content.digest}).all()
    return bool(films) and all(starmap(is_whole, films))
