import json
import shutil
from contextlib import contextmanager

import pytest
from sqlalchemy import delete, select

from core.film_store import is_whole
from core.intake.sources import network
from core.workspace import PIXELS
from db import Case, Identifier, Label, Patient, StoredFilm, StoredReading, Text
from db.screening import Screening


@pytest.fixture
def without_pauses(monkeypatch):
    monkeypatch.setattr(network, "PAUSES", (0, 0, 0))


@pytest.fixture
def fresh(workspace):
    """The workspace, emptied for each of a test's examples. A new one would compile every query anew."""

    @contextmanager
    def emptied():
        with workspace.write() as session:
            for table in (Label, StoredReading, Text, StoredFilm, Screening, Identifier, Case, Patient):
                session.execute(delete(table))
        shutil.rmtree(workspace.folder / PIXELS, ignore_errors=True)
        yield workspace
        check_cases_are_whole(workspace)

    return emptied


def check_cases_are_whole(workspace):
    with workspace.read() as session:
        cases = session.scalars(select(Case)).all()
        films = [film for case in cases for film in case.films]
        assert all(case.identifiers for case in cases)
        assert all(is_whole(workspace, film.digest, film.rows, film.columns) for film in films)
        assert {path.stem for path in workspace.folder.glob("pixels/*/*")} == {film.digest for film in films}
        json.dumps(
            [[case.covariates, *(film.header for film in case.films)] for case in cases], allow_nan=False
        )
