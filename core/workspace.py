"""A workspace is one folder: the database, the pixels, trained models and logs."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import Session, sessionmaker

from core.database import OWNER, connect, has_database, upgrade
from core.files import write_whole
from core.pseudonyms import Pseudonyms
from core.site import DATABASE_URL, workspace_folder
from db import Setting
from db.engine import BUSY_SECONDS, for_writing, is_sqlite
from domain.errors import CoxaError

KEY = "pseudonym.key"
MODELS, AUDITS, PIXELS = "models", "audits", "pixels"


class UnwritableError(CoxaError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The workspace cannot be written to: {reason}.")


class Workspace:
    def __init__(self, folder: Path, database_url: str | None = None) -> None:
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
                owner = self.pseudonyms.digest(OWNER, "")
                self.engine = connect(folder, database_url, owner)
                upgrade(self.engine, folder)
        except OSError as error:
            raise CoxaError(f"The workspace {folder} cannot be opened: {error.strerror}.") from error
        except (DatabaseError, sqlite3.Error) as error:
            raise CoxaError(f"The database of {folder} cannot be opened: {cause(error)}.") from error
        self._readers = sessionmaker(self.engine)
        self._writers = {
            durable: sessionmaker(for_writing(self.engine, durable=durable), expire_on_commit=False)
            for durable in (True, False)
        }
        self._turn = threading.Lock()
        if not is_sqlite(self.engine):
            self._sign(owner)

    @property
    def title(self) -> str:
        """Short, and yet apart from another site's folder of the same name."""
        return "/".join(self.folder.resolve().parts[-2:])

    def read(self) -> Session:
        return self._readers()

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        """Commits on leaving. Writers take turns, so keep slow work outside."""
        # A process's own threads queue here. Waiting in SQLite means sleeping, ever longer, and trying again.
        if not self._turn.acquire(timeout=BUSY_SECONDS):
            raise UnwritableError("it is busy")
        try:
            with self._writers[durable].begin() as session:
                yield session
        except OperationalError as error:  # a full disk, or a writer that never finishes
            raise UnwritableError(cause(error)) from error
        finally:
            self._turn.release()

    def _sign(self, owner: str) -> None:
        with self.read() as session:
            is_signed = session.get(Setting, OWNER) is not None
        if not is_signed:
            with self.write() as session:
                session.merge(Setting(name=OWNER, value=owner))

    def forget_deleted(self) -> None:
        """Deleted values linger in SQLite's write-ahead log until it is emptied."""
        if is_sqlite(self.engine):
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def cohort_record(self, model_version: str) -> Path:
        return self.logs / f"cohort-{model_version}.csv"

    def pixels_file(self, digest: str) -> Path:
        return self.folder / PIXELS / digest[:2] / f"{digest}.gz"

    def preview_file(self, digest: str) -> Path:
        return self.pixels_file(digest).with_suffix(".jpg")


OPENED: dict[Path, Workspace] = {}  # by this process
_opening = threading.Lock()


def open_workspace(given: Path | None = None, *, is_ours: bool = True) -> Workspace:
    """The database's URL in the environment is meant for the workspace that is worked in, not for others."""
    folder = workspace_folder(given)
    with _opening:
        if folder not in OPENED:
            OPENED[folder] = Workspace(folder, os.environ.get(DATABASE_URL) if is_ours else None)
        return OPENED[folder]


def cause(error: Exception) -> str:
    """The first line of what the database said. The others may quote a row."""
    return str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")


def _key(folder: Path) -> bytes:
    if not (folder / KEY).exists():
        if has_database(folder):
            raise CoxaError(f"{folder / KEY} is missing; restore it, or new imports will not match old ones.")
        write_whole(folder / KEY, secrets.token_hex(32).encode())
    return (folder / KEY).read_bytes().strip()
