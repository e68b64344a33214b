"""A whole workspace as one ZIP file, taken while it is in use, and back."""

import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy.exc import DatabaseError

from core.database import ADDRESS, BACKUPS, DATABASE, connect
from core.discovery import files_under
from core.workspace import KEY, PIXELS, Workspace, cause
from db.copying import copy_rows, snapshot
from db.engine import connect_sqlite
from db.formats import FORMAT
from domain.errors import CoxaError
from domain.progress import Progress, silent, tracked

MANIFEST = "coxa-backup.json"
# What can be made again, what lasts no longer than a job, and what is copied in its own way.
LEFT_OUT = ("cache", "uploads", BACKUPS, ADDRESS, PIXELS, f"{DATABASE}*", "*.lock", ".*")
PASSING_TABLES = ("logins", "login_attempts", "invitations", "jobs")


def back_up(workspace: Workspace, target: Path, progress: Progress = silent) -> int:
    """Returns how many of the films' files were missing from the workspace itself."""
    if target.exists():
        raise CoxaError(f"{target} exists already; give the backup a new name.")
    if target.resolve().is_relative_to(workspace.folder.resolve()):
        raise CoxaError("A backup inside the workspace would be lost with it; put it elsewhere.")
    with _scratch_beside(target) as scratch:
        whole, earlier = scratch / "backup.zip", set[Path]()
        # A film that is deleted meanwhile loses its files. What is missing twice was never there.
        while not (missing := _write(workspace, whole, scratch / DATABASE, progress)) <= earlier:
            earlier |= missing
        with whole.open("r+b") as file:
            os.fsync(file.fileno())
        whole.rename(target)
    return len(missing)


def restore(source: Path, folder: Path, database_url: str | None = None, progress: Progress = silent) -> None:
    """Into a new folder, whole or not at all."""
    if folder.exists() and any(folder.iterdir()):
        raise CoxaError(f"{folder} is not empty; restore into a new folder, named with --workspace.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may be a disk of its own
    with _scratch_beside(folder / KEY) as scratch:
        (whole := scratch / "workspace").mkdir()
        try:
            _unpack(source, whole, progress)
        except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
            raise CoxaError(f"{source} is not a backup made by Coxa, or is damaged.") from error
        if database_url:
            stored = connect_sqlite((whole / DATABASE).rename(scratch / DATABASE))
            try:
                copy_rows(stored, connect(whole, database_url))
            except DatabaseError as error:
                raise CoxaError(f"The database could not be filled: {cause(error)}.") from error
            finally:
                stored.dispose()
        for entry in sorted(whole.iterdir(), key=lambda each: each.name in (DATABASE, ADDRESS)):
            entry.rename(folder / entry.name)


def _write(workspace: Workspace, whole: Path, copy: Path, progress: Progress) -> set[Path]:
    """Returns the films' missing files. Films follow the database, so none lacks a mask that it lists."""
    digests = sorted(set(_snapshot(workspace, copy)))
    films = [path for each in digests for path in (workspace.pixels_file(each), workspace.preview_file(each))]
    whole.touch(mode=0o600)
    with ZipFile(whole, "w", strict_timestamps=False) as archive:
        archive.write(copy, DATABASE, ZIP_DEFLATED, compresslevel=1)
        copied = tracked(films, len(films), "Copying films", progress)
        missing = {path for path in copied if not _add(archive, path, workspace.folder)}
        for path in _other_files(workspace.folder):
            _add(archive, path, workspace.folder)
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
    return missing


def _snapshot(workspace: Workspace, copy: Path) -> list[str]:
    """Returns the digests of its films."""
    copy.unlink(missing_ok=True)
    try:
        snapshot(workspace.engine, copy)
        with closing(sqlite3.connect(copy)) as connection, connection:
            connection.execute("PRAGMA secure_delete = ON")
            for table in PASSING_TABLES:
                connection.execute(f"DELETE FROM {table}")
            return [digest for (digest,) in connection.execute("SELECT digest FROM films")]
    except (DatabaseError, sqlite3.Error) as error:
        raise CoxaError(f"The database could not be copied: {cause(error)}.") from error


def _other_files(folder: Path) -> Iterator[Path]:
    skipped = [entry for entry in folder.iterdir() if any(map(entry.match, LEFT_OUT))]
    return files_under(folder, skipped)  # it follows links, as a model's folder may be one


def _add(archive: ZipFile, path: Path, folder: Path) -> bool:
    try:
        archive.write(path, path.relative_to(folder))
    except FileNotFoundError:
        return False
    return True


def _unpack(source: Path, folder: Path, progress: Progress) -> None:
    with ZipFile(source) as archive:
        if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
            raise CoxaError("This backup was made by a newer Coxa; upgrade Coxa to restore it.")
        for needed in (KEY, DATABASE):
            archive.getinfo(needed)
        members = [each for each in archive.infolist() if each.filename != MANIFEST]
        if sum(each.file_size for each in members) > shutil.disk_usage(folder).free:
            raise CoxaError("There is not enough room on the disk for this backup.")
        for member in tracked(members, len(members), "Restoring", progress):
            Path(archive.extract(member, folder)).chmod(0o700 if member.is_dir() else 0o600)


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """On the same disk, so that the finished thing moves into place in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".coxa-") as scratch:
        yield Path(scratch)
