import csv
import io
import json
import sqlite3
import stat
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from core.access.logins import log_in, logged_in
from core.backup import restore
from core.film_store import load_film
from core.pseudonyms import Pseudonyms
from core.studies.review.ratings import Format, export_ratings
from core.summaries import approval
from core.workspace import Workspace
from db import Base, Prediction, Setting, StoredFilm
from db.formats import FORMAT
from domain.errors import CoxaError
from domain.findings import Side
from domain.summaries import Level
from tests.stored.exports import exports_of
from tests.studies.support import Rater
from tests.support import PASSWORD, ROOT

STORED = ROOT / "tests" / "stored"


def test_the_migrations_build_the_tables_that_the_code_expects(workspace):
    with workspace.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, Base.metadata) == []
        assert context.get_current_revision() == FORMAT


def test_a_workspace_of_the_first_format_opens_whole(tmp_path):
    (tmp_path / "pseudonym.key").write_text("test")
    with closing(sqlite3.connect(tmp_path / "coxa.sqlite")) as connection:
        connection.executescript((STORED / "format-0001.sql").read_text("utf-8"))
        tables = [
            name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        before = {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone() for name in tables}
    workspace = Workspace(tmp_path)
    (backup,) = (tmp_path / "backups").glob("format-0001-*.sqlite")
    with closing(sqlite3.connect(backup)) as connection:
        assert {
            name: connection.execute(f"SELECT count(*) FROM {name}").fetchone() for name in tables
        } == before
        assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
    with workspace.engine.connect() as connection:
        assert {
            name: tuple(connection.execute(text(f"SELECT count(*) FROM {name}")).one()) for name in tables
        } == before
        assert connection.scalar(text("PRAGMA foreign_keys")) == 1
        assert connection.execute(text("PRAGMA foreign_key_check")).all() == []
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
    with workspace.read() as session:
        assert {each.side for each in session.query(Prediction)} == {Side.UNKNOWN}
    exported = export_ratings(workspace, Format.CSV)
    then = list(csv.reader(io.StringIO((STORED / "format-0001-ratings.csv").read_text("utf-8"))))
    assert [
        row[: len(then[0])] for row in csv.reader(io.StringIO(exported.decode()))
    ] == then  # columns may follow


def test_a_newer_format_is_refused(workspace):
    with workspace.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(CoxaError, match="newer Coxa"):
        Workspace(workspace.folder)


def test_each_workspace_has_its_own_key_and_a_lost_one_is_not_replaced(workspace, tmp_path):
    pseudonym = workspace.pseudonyms.code("patient", "7")
    assert Workspace(workspace.folder).pseudonyms.code("patient", "0007") == pseudonym
    assert Workspace(tmp_path / "other").pseudonyms.code("patient", "7") != pseudonym
    (workspace.folder / "pseudonym.key").unlink()
    with pytest.raises(CoxaError, match="is missing"):
        Workspace(workspace.folder)


def test_stored_pseudonyms_keep_their_meaning():
    # From OpenSSL. Any change here would part a workspace's old cases from its new imports.
    assert Pseudonyms(b"key").digest("patient", " 007") == "454453350a4bbe3346bf6dca71c3ee1e"


def test_a_full_disk_is_one_sentence_and_stores_nothing(tmp_path):
    workspace = Workspace(tmp_path)

    def fill():
        with workspace.write() as session:
            session.execute(text("PRAGMA max_page_count = 1"))
            session.add(Setting(name="large", value="x" * 10**6))

    with pytest.raises(CoxaError, match="disk is full"):
        fill()
    with workspace.read() as session:
        assert session.get(Setting, "large") is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission bits")
def test_only_its_owner_can_read_a_new_one(tmp_path):
    workspace = Workspace(tmp_path / "new")
    for name in (".", "coxa.sqlite", "pseudonym.key"):
        assert not (workspace.folder / name).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def test_a_workspace_of_format_0008_opens_whole(tmp_path):
    """Synthetic cases and simulated answers. The stored files must never be made anew."""
    then = json.loads((STORED / "format-0008.json").read_text("utf-8"))
    restore(STORED / "format-0008.zip", tmp_path / "restored")
    workspace = Workspace(tmp_path / "restored")
    for name, rows in exports_of(workspace).items():  # columns may be added
        assert all(old.items() <= new.items() for old, new in zip(then["exports"][name], rows, strict=True))
    assert Rater(workspace, token=then["token"]).look().ticket == then["ticket"]
    person = logged_in(workspace, log_in(workspace, "researcher", PASSWORD, ""))
    assert approval.approved_handout(workspace, person, then["exports"]["review"][0]["case"], Level.LAY)
    with workspace.read() as session:
        masked = load_film(workspace, session.get(StoredFilm, 1)).values
    assert masked[11:18, 10:38].min() == masked[11:18, 10:38].max() != masked.max()


def test_only_a_write_that_asks_for_it_skips_the_wait_for_the_disk(workspace):
    is_sqlite = workspace.engine.dialect.name == "sqlite"
    setting = text("PRAGMA synchronous" if is_sqlite else "SHOW synchronous_commit")
    for durable in (True, False, False, True, False, True):
        with workspace.write(durable=durable) as session:
            assert (session.scalar(setting) in (2, "on")) == durable
