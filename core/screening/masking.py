"""Putting masks into a stored film. What lay under them is gone from the workspace."""

from collections.abc import Sequence
from dataclasses import astuple

from sqlalchemy import select, update

from core.files import write_whole
from core.film_store import changing_pixels, load_film
from core.imaging.masks import masked
from core.imaging.packing import pack, preview
from core.screening.copies import forget_copies
from core.workspace import Workspace
from db import StoredFilm
from db.screening import Screening
from domain.errors import CoxaError
from domain.findings import Box


def apply_masks(workspace: Workspace, film: StoredFilm, boxes: Sequence[Box], *, searched: bool) -> None:
    """The film is held back until its files have every mask, so screening again makes good a crash."""
    with changing_pixels(workspace):
        with workspace.write() as session:
            if not session.scalar(select(StoredFilm.id).filter_by(digest=film.digest).limit(1)):
                raise CoxaError("The film has been deleted.")
            row = session.get(Screening, film.digest) or Screening(digest=film.digest, masks=[], passed=False)
            passes = searched or row.passed
            row.masks = [*row.masks, *(list(astuple(box)) for box in boxes)]
            row.passed = passes and not row.masks
            session.add(row)
        if row.masks:
            clean = masked(load_film(workspace, film), row.boxes)
            write_whole(workspace.preview_file(film.digest), preview(clean))
            write_whole(workspace.pixels_file(film.digest), pack(clean.values))
            forget_copies(workspace, film.digest)
            with workspace.write() as session:
                session.execute(update(Screening).filter_by(digest=film.digest).values(passed=passes))
