"""Connecting to a workspace's database, and bringing it to the current format."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text

from domain.errors import CoxaError

FORMAT = "0008"  # the newest migration
MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 30
PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # an acknowledged answer survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",
)


def connect(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # transactions begin below, not when the driver guesses
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that later turns writer fails at once when another wrote meanwhile; this one waits.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def for_writing(engine: Engine) -> Engine:
    return engine.execution_options(writes=True)


def upgrade(engine: Engine) -> None:
    with engine.connect() as connection:
        has_format = inspect(connection).has_table("alembic_version")
        stored = connection.scalar(text("SELECT version_num FROM alembic_version")) if has_format else ""
    if stored > FORMAT:
        raise CoxaError("This workspace was written by a newer Coxa; upgrade Coxa to open it.")
    if stored < FORMAT:
        _migrate(engine)


def _migrate(engine: Engine) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    with for_writing(engine).connect() as connection:
        # SQLite alters a table by replacing it, which the rows that refer to it would forbid.
        connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
        connection.detach()  # so that nothing else runs without them
        with connection.begin():
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")
