"""Where a workspace's database is, and opening it in the current format."""

import time
from pathlib import Path

from sqlalchemy import Engine, make_url, select
from sqlalchemy.exc import ArgumentError

from core.files import write_whole
from db import Setting, now
from db.engine import connect_postgresql, connect_sqlite
from db.formats import FORMAT, migrate, stored_format
from domain.errors import CoxaError

DATABASE = "coxa.sqlite"
ADDRESS = "database.url"  # in its place, for PostgreSQL
BACKUPS = "backups"
KEPT_SECONDS = 30 * 24 * 3600  # a copy holds what has since been withdrawn or deleted
OWNER = "workspace"  # the setting that ties a PostgreSQL database to its folder's key


def has_database(folder: Path) -> bool:
    return (folder / DATABASE).exists() or (folder / ADDRESS).exists()


def connect(folder: Path, url: str | None, owner: str = "") -> Engine:
    """A new workspace remembers a URL, less its password. Without one, it gets a SQLite file."""
    if url and (folder / DATABASE).exists():
        raise CoxaError(
            f"The workspace {folder} has its database in SQLite; to move it to PostgreSQL, back it up and "
            "restore it into a new folder."
        )
    if not url and not (folder / ADDRESS).exists():
        return connect_sqlite(folder / DATABASE)
    try:
        address = make_url(url or (folder / ADDRESS).read_text("utf-8").strip())
        if address.get_backend_name() not in ("postgresql", "postgres"):
            raise ArgumentError
        engine = connect_postgresql(address)
    except (ArgumentError, ValueError) as error:
        raise CoxaError("A database's URL has the form postgresql://user:password@host/name.") from error
    except ImportError as error:
        raise CoxaError("PostgreSQL needs its driver: pip install 'psycopg[binary]'.") from error
    _check_owner(engine, folder, owner, is_given=bool(url))
    if not (folder / ADDRESS).exists():
        without_password = address._replace(password=None).difference_update_query(["password"])
        write_whole(folder / ADDRESS, without_password.render_as_string().encode())
    return engine


def _check_owner(engine: Engine, folder: Path, owner: str, *, is_given: bool) -> None:
    """Before anything is read or upgraded, as a URL left in the environment may be another site's."""
    with engine.connect() as connection:
        is_empty = not stored_format(connection)
        stored = None if is_empty else connection.scalar(select(Setting.value).filter_by(name=OWNER))
    if not is_empty and stored != owner and (stored or not (folder / ADDRESS).exists()):
        raise CoxaError(
            f"That database belongs to another workspace than {folder}; name its own, or an empty one."
        )
    if is_empty and is_given and (folder / ADDRESS).exists():
        raise CoxaError(f"That database is empty, and {folder} already has one; check the URL.")


def upgrade(engine: Engine, folder: Path) -> None:
    for copy in (folder / BACKUPS).glob("format-*.sqlite"):
        if time.time() > copy.stat().st_mtime + KEPT_SECONDS:
            copy.unlink()
    with engine.connect() as connection:
        stored = stored_format(connection)
    if stored > FORMAT:
        raise CoxaError("This workspace was written by a newer Coxa; upgrade Coxa to open it.")
    if stored == FORMAT:
        return
    if stored:
        from db.copying import snapshot

        (folder / BACKUPS).mkdir(exist_ok=True)
        (partial := folder / BACKUPS / ".partial").unlink(missing_ok=True)
        snapshot(engine, partial)
        partial.replace(partial.with_name(f"format-{stored}-{now():%Y%m%d}.sqlite"))
    migrate(engine)
