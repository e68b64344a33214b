"""A database's format, which is the name of its last migration."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from db.engine import for_writing, is_sqlite

FORMAT = "0008"
MIGRATIONS = Path(__file__).with_name("migrations")
VERSIONS = "alembic_version"


def stored_format(connection: Connection) -> str:
    """Empty for a new database."""
    has_one = inspect(connection).has_table(VERSIONS)
    return (has_one and connection.scalar(text(f"SELECT version_num FROM {VERSIONS}"))) or ""


def migrate(engine: Engine) -> None:
    """Whole or not at all."""
    with migrating(engine, FORMAT):
        pass


@contextmanager
def migrating(engine: Engine, to: str) -> Iterator[Connection]:
    """The caller goes on in the same transaction."""
    from alembic import command, config  # slow to import, and seldom needed

    with for_writing(engine).connect() as connection:
        if is_sqlite(engine):
            # It alters a table by replacing it, which the rows that refer to it would forbid.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()  # so that nothing else runs without them
        with connection.begin():
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, to)
            yield connection
