import enum
from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, Enum, MetaData
from sqlalchemy.orm import DeclarativeBase


def now() -> datetime:
    """Stored times are in UTC, without a zone, which every database keeps alike."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


class Base(DeclarativeBase):
    # A migration can alter only a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        enum.Enum: Enum(enum.Enum, native_enum=False, length=32),
        dict[str, Any]: JSON(none_as_null=True),
        dict[str, float]: JSON,
        dict[str, int]: JSON,
        list[int]: JSON,
        list[str]: JSON,
        list[list[float]]: JSON,
    }
