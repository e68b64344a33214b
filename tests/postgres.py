"""A real PostgreSQL server of the tests' own, on a socket in a folder."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support import program

# Debian keeps the server's programs off the path.
PLACES = [
    str(folder / "pg_ctl") for folder in sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
]


class Cluster:
    def __init__(self, folder):
        self.folder = folder

    def new_database(self):
        """Returns its URL."""
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(
            host=str(self.folder), user="coxa", dbname="postgres", autocommit=True
        ) as connection:
            connection.execute(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        return f"postgresql://coxa@/{name}?host={self.folder}"


@contextmanager
def cluster():
    control, user = program("pg_ctl", *PLACES), "postgres" if os.geteuid() == 0 else None  # it refuses root
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            subprocess.run(
                [control, "-s", "-D", folder / "data", *arguments], check=True, user=user, cwd=folder
            )

        pg_ctl("init", "-o", "-U coxa -A trust -E UTF8 --no-locale --no-sync")
        pg_ctl("start", "-l", folder / "log", "-o", f"-k {folder} -h '' -c fsync=off -c max_connections=300")
        try:
            yield Cluster(folder)
        finally:
            pg_ctl("stop", "-m", "immediate")
