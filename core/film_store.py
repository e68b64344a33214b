"""Films' pixels in a workspace. Files are named by their contents, so storing one twice is harmless."""

from sqlalchemy import select

from core.files import discard_partial_files, write_whole
from core.imaging import Film
from core.imaging.masks import masked
from core.imaging.packing import pack, preview, unpack
from core.workspace import Workspace
from db import StoredFilm
from db.screening import Screening
from domain.errors import CoxaError


def store_film(workspace: Workspace, film: Film) -> StoredFilm:
    """Writes the files and returns their row, which the caller adds to a case."""
    if not has_files(workspace, film.digest):
        # Files that are being mended must not bring back what was masked.
        with workspace.read() as session:
            screening = session.get(Screening, film.digest)
        kept = masked(film, screening.boxes) if screening and screening.masks else film
        write_whole(workspace.preview_file(film.digest), preview(kept))
        write_whole(workspace.pixels_file(film.digest), pack(kept.values))
    rows, columns = film.values.shape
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


def has_files(workspace: Workspace, digest: str) -> bool:
    return workspace.pixels_file(digest).exists() and workspace.preview_file(digest).exists()


def discard_unless_used(workspace: Workspace, digest: str) -> None:
    with workspace.read() as session:
        if not session.scalar(select(StoredFilm.id).where(StoredFilm.digest == digest)):
            workspace.pixels_file(digest).unlink(missing_ok=True)
            workspace.preview_file(digest).unlink(missing_ok=True)


def discard_half_written(workspace: Workspace) -> None:
    discard_partial_files(workspace.pixels_file("00").parents[1])


def load_film(workspace: Workspace, stored: StoredFilm) -> Film:
    path = workspace.pixels_file(stored.digest)
    try:
        return Film(unpack(path.read_bytes(), stored.rows, stored.columns), stored.window, stored.spacing)
    except (OSError, RuntimeError, ValueError) as error:
        raise CoxaError(
            f"The film {path} is missing or damaged; delete any such file, and import it again."
        ) from error
