"""A workspace is one folder: the database, the pixels, trained models and logs."""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import Session, sessionmaker

from core.files import write_whole
from core.pseudonyms import Pseudonyms
from core.site import workspace_folder
from db.engine import connect, for_writing, upgrade
from domain.errors import CoxaError

DATABASE = "coxa.sqlite"
KEY = "pseudonym.key"
MODELS, AUDITS = "models", "audits"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.models = folder / MODELS
        self.cache = folder / "cache"
        self.evaluations = folder / "evaluations"
        self.audits = folder / AUDITS
        self.uploads = folder / "uploads"
        self.logs = folder / "logs"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder / "open.lock"):
                self.pseudonyms = Pseudonyms(_key(folder))
                (folder / DATABASE).touch(mode=0o600)
                self.engine = connect(folder / DATABASE)
                upgrade(self.engine)
        except OSError as error:
            raise CoxaError(f"The workspace {folder} cannot be opened: {error.strerror}.") from error
        except DatabaseError as error:
            raise CoxaError(f"The database in {folder} cannot be opened: {error.orig}.") from error
        self._readers = sessionmaker(self.engine)
        self._writers = sessionmaker(for_writing(self.engine), expire_on_commit=False)

    @property
    def title(self) -> str:
        """Short, and yet apart from another site's folder of the same name."""
        return "/".join(self.folder.resolve().parts[-2:])

    def read(self) -> Session:
        return self._readers()

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits on leaving. Writers take turns, so keep slow work outside."""
        try:
            with self._writers.begin() as session:
                yield session
        except OperationalError as error:  # a full disk, or a writer that never finishes
            raise CoxaError(f"The workspace cannot be written to: {error.orig}.") from error

    def forget_deleted(self) -> None:
        """Deleted values linger in the database's write-ahead log until it is emptied."""
        with closing(self.engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def cohort_record(self, model_version: str) -> Path:
        return self.logs / f"cohort-{model_version}.csv"

    def pixels_file(self, digest: str) -> Path:
        return self.folder / "pixels" / digest[:2] / f"{digest}.gz"

    def preview_file(self, digest: str) -> Path:
        return self.pixels_file(digest).with_suffix(".jpg")


def open_workspace(given: Path | None = None) -> Workspace:
    return _open_once(workspace_folder(given))


_open_once = cache(Workspace)


def _key(folder: Path) -> bytes:
    if not (folder / KEY).exists():
        if (folder / DATABASE).exists():
            raise CoxaError(f"{folder / KEY} is missing; restore it, or new imports will not match old ones.")
        write_whole(folder / KEY, secrets.token_hex(32).encode())
    return (folder / KEY).read_bytes().strip()
