"""Connecting to a workspace's database. In SQLite and in PostgreSQL alike, writers take turns."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event

BUSY_SECONDS = 30
PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # an acknowledged answer survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",
)
DURABLE = "durable"
WRITERS_LOCK = int.from_bytes(b"Coxa")


def connect_sqlite(path: Path) -> Engine:
    path.touch(mode=0o600)
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # transactions begin below, not when the driver guesses
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if _writes(connection) and connection.info.get(DURABLE, True) != _is_durable(connection):
            connection.exec_driver_sql(
                f"PRAGMA synchronous = {'FULL' if _is_durable(connection) else 'NORMAL'}"
            )
            connection.info[DURABLE] = _is_durable(connection)
        # A reader that later turns writer fails at once when another wrote meanwhile; this one waits.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if _writes(connection) else "BEGIN")

    return engine


def connect_postgresql(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        isolation_level="REPEATABLE READ",  # a reader sees one moment, as in SQLite
        max_overflow=35,
        pool_pre_ping=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if _writes(connection):  # it must see what was committed while it waited
            connection.exec_driver_sql(
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = "
                f"'{BUSY_SECONDS}s'; "
                + "SET LOCAL synchronous_commit = off; " * (not _is_durable(connection))
                + f"SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
            )

    return engine


def for_writing(engine: Engine, *, durable: bool = True) -> Engine:
    """A write that is not durable does not wait for the disk, so a power cut may undo the last few."""
    return engine.execution_options(writes=True, durable=durable)


def is_sqlite(engine: Engine) -> bool:
    return engine.dialect.name == "sqlite"


def _writes(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("writes"))


def _is_durable(connection: Connection) -> bool:
    return bool(connection.get_execution_options()[DURABLE])
