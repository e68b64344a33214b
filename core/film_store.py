"""Films' pixels in a workspace. Files are named by their contents, so storing one twice is harmless."""

from contextlib import nullcontext, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock
from sqlalchemy import select

from core.files import discard_partial_files, write_whole
from core.imaging import Film
from core.imaging.masks import masked
from core.imaging.packing import check_preview, checksum, pack, preview, unpack
from core.workspace import Workspace
from db import StoredFilm
from db.screening import Screening
from domain.errors import CoxaError

_UNREADABLE = (OSError, RuntimeError, ValueError)


def store_film(workspace: Workspace, film: Film) -> StoredFilm:
    """Writes or mends the files and returns their row, which the caller adds to a case."""
    rows, columns = film.values.shape
    if not is_whole(workspace, film.digest, rows, columns):
        # Only a film that is there can be masked meanwhile.
        with changing_pixels(workspace) if workspace.pixels_file(film.digest).exists() else nullcontext():
            _write_with_its_masks(workspace, film)
    return StoredFilm(
        digest=film.digest,
        rows=rows,
        columns=columns,
        window_low=film.window.low,
        window_high=film.window.high,
        window_curve=film.window.curve,
        spacing_down=film.spacing.down,
        spacing_across=film.spacing.across,
        scale=film.spacing.scale,
    )


def is_whole(workspace: Workspace, digest: str, rows: int, columns: int) -> bool:
    """Decoding would make a repeated import several times slower, so a checksum is noted in the cache."""
    try:
        pixels, picture = (
            workspace.pixels_file(digest).read_bytes(),
            workspace.preview_file(digest).read_bytes(),
        )
        with suppress(OSError):
            return _checksum_file(workspace, digest).read_bytes() == checksum(pixels, picture)
        unpack(pixels, rows, columns)
        check_preview(picture)
    except _UNREADABLE:
        return False
    _note_as_whole(workspace, digest, pixels, picture)
    return True


def changing_pixels(workspace: Workspace) -> BaseFileLock:
    """Held to mask, mend or delete a film, so that none undoes another."""
    return FileLock(workspace.folder / "pixels.lock")


def discard_unless_used(workspace: Workspace, digest: str) -> None:
    with workspace.read() as session:
        if not session.scalar(select(StoredFilm.id).where(StoredFilm.digest == digest)):
            workspace.pixels_file(digest).unlink(missing_ok=True)
            workspace.preview_file(digest).unlink(missing_ok=True)
            with suppress(OSError):
                _checksum_file(workspace, digest).unlink()


def discard_half_written(workspace: Workspace) -> None:
    discard_partial_files(workspace.pixels_file("00").parents[1])


def load_film(workspace: Workspace, stored: StoredFilm) -> Film:
    path = workspace.pixels_file(stored.digest)
    try:
        return Film(unpack(path.read_bytes(), stored.rows, stored.columns), stored.window, stored.spacing)
    except _UNREADABLE as error:
        raise CoxaError(f"The film {path} is missing or damaged; import it again.") from error


def _write_with_its_masks(workspace: Workspace, film: Film) -> None:
    with workspace.read() as session:
        screening = session.get(Screening, film.digest)
    kept = masked(film, screening.boxes) if screening else film
    pixels, picture = pack(kept.values), preview(kept)
    write_whole(workspace.preview_file(film.digest), picture)
    write_whole(workspace.pixels_file(film.digest), pixels)
    _note_as_whole(workspace, film.digest, pixels, picture)


def _note_as_whole(workspace: Workspace, digest: str, pixels: bytes, picture: bytes) -> None:
    """A note that is lost or wrong costs only some work, so it is not synced, and the cache may refuse it."""
    path = _checksum_file(workspace, digest)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(checksum(pixels, picture))


def _checksum_file(workspace: Workspace, digest: str) -> Path:
    """Among the film's cached copies, which go when it is masked or deleted."""
    return workspace.cache / "films" / digest[:2] / f"{digest}-checksum"
