"""Putting a workspace back as it was, while a server has it open. That is far quicker than a new server."""

import shutil
import sqlite3
from contextlib import closing


class Snapshot:
    def __init__(self, workspace):
        self._workspace, self._files, self._rows = workspace, files_of(workspace), sqlite3.connect(":memory:")
        self._folders = set(workspace.folder.rglob("*/"))
        with _database(workspace) as database:
            database.backup(self._rows)

    def restore(self):
        with _database(self._workspace) as database:
            self._rows.backup(database)
        for folder in sorted(set(self._workspace.folder.rglob("*/")) - self._folders, reverse=True):
            shutil.rmtree(folder)
        files = files_of(self._workspace)
        for path in files.keys() - self._files.keys():
            path.unlink()
        for path, content in self._files.items() - files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def files_of(workspace):
    paths = (path for path in workspace.folder.rglob("*") if "sqlite" not in path.name)
    return {path: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".lock"}


def rows_of(workspace):
    with _database(workspace) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: database.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables}


def _database(workspace):
    return closing(sqlite3.connect(workspace.folder / "coxa.sqlite", timeout=60))
