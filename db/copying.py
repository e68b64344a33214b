"""Copying a database as it stands at one moment, while others go on writing to it."""

from pathlib import Path

from sqlalchemy import JSON, Connection, Engine, MetaData, func, select

from db.engine import connect_sqlite, is_sqlite
from db.formats import VERSIONS, migrating, stored_format

ROWS_A_STEP = 5000


def snapshot(engine: Engine, path: Path) -> None:
    """Into a new SQLite file, of the same format."""
    if is_sqlite(engine):
        path.touch(mode=0o600)
        with engine.connect() as connection:
            connection.connection.cursor().execute("VACUUM INTO ?", [str(path)])
        return
    copy_rows(engine, target := connect_sqlite(path))
    target.dispose()


def copy_rows(source: Engine, target: Engine) -> None:
    """Into an empty database, of either kind, whole or not at all."""
    with source.connect() as reading, migrating(target, stored_format(reading)) as writing:
        theirs = _tables(reading).tables
        for table in _tables(writing).sorted_tables:
            rows = reading.execute(select(theirs[table.name]).execution_options(yield_per=ROWS_A_STEP))
            for some in rows.mappings().partitions():
                writing.execute(table.insert(), list(map(dict, some)))
            if not is_sqlite(target) and "id" in table.c:  # or the next id would be one that is taken
                sequence = func.pg_get_serial_sequence(table.name, "id")
                writing.execute(select(func.setval(sequence, func.max(table.c.id))))


def _tables(connection: Connection) -> MetaData:
    """As they are stored, which may be in an older format than the code's."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != VERSIONS)
    for column in (column for table in found.tables.values() for column in table.c):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)
    return found
