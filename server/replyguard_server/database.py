"""The database handle, and what differs between SQLite and PostgreSQL."""

import re
import sqlite3
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import ClauseElement, DateTime, Dialect, Engine, Enum, MetaData, Text, TypeDecorator, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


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

db = SQLAlchemy(model_class=Base, session_options={"expire_on_commit": False})


def is_sqlite() -> bool:
    return db.engine.dialect.name == "sqlite"


def upsert(table: Any) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers on_conflict_do_update and on_conflict_do_nothing on either database."""
    return sqlite.insert(table) if is_sqlite() else postgresql.insert(table)


def only_where(condition: ClauseElement | None) -> dict[str, Any]:
    """The arguments that make an index partial on either database."""
    return {"sqlite_where": condition, "postgresql_where": condition}


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases refuse, keeping every position as it was."""
    return UNSTORABLE.sub("\ufffd", text)


@event.listens_for(Engine, "connect")
def _tune_sqlite(connection: object, _record: object) -> None:
    if isinstance(connection, sqlite3.Connection):
        for pragma in ("busy_timeout=30000", "foreign_keys=ON", "synchronous=NORMAL", "cache_size=-16000"):
            connection.execute(f"PRAGMA {pragma}")
