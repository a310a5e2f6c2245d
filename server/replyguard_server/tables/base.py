"""The base class of all tables, and the column types."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ClauseElement, DateTime, Dialect, Enum, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase


class UtcDateTime(TypeDecorator[datetime]):
    """Aware datetimes in Python and plain UTC in the database, since SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    # SQLite migrations can only alter constraints that have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


Base.registry.update_type_annotation_map(
    {
        str: Text,
        datetime: UtcDateTime,
        StrEnum: Enum(
            StrEnum, native_enum=False, length=32, values_callable=lambda members: [m.value for m in members]
        ),
    }
)


def only_where(condition: ClauseElement | None) -> dict[str, Any]:
    """The arguments that make an index partial on either database."""
    return {"sqlite_where": condition, "postgresql_where": condition}
