import sqlite3
import stat
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from core.pseudonyms import Pseudonyms
from core.workspace import Workspace
from db import Base, Setting
from db.engine import FORMAT
from domain.errors import CoxaError


def test_the_migrations_build_the_tables_that_the_code_expects(workspace):
    with workspace.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, Base.metadata) == []
        assert context.get_current_revision() == FORMAT


def test_a_newer_format_is_refused(workspace):
    with sqlite3.connect(workspace.folder / "coxa.sqlite") as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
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


def test_a_full_disk_is_one_sentence_and_stores_nothing(workspace):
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
