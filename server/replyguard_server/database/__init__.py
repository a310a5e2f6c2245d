"""The database handle, and what differs between SQLite and PostgreSQL."""

import re
import sqlite3
from typing import Any

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import Engine, event
from sqlalchemy.dialects import postgresql, sqlite

from replyguard_server.tables.base import Base

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Long enough to wait out the compaction of a large database.
BUSY_SECONDS = 120


db = SQLAlchemy(model_class=Base, session_options={"expire_on_commit": False})


def is_sqlite() -> bool:
    return db.engine.dialect.name == "sqlite"


def upsert(table: Any) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers on_conflict_do_update and on_conflict_do_nothing on either database."""
    return sqlite.insert(table) if is_sqlite() else postgresql.insert(table)


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases refuse, keeping every position as it was."""
    return UNSTORABLE.sub("\ufffd", text)


@event.listens_for(Engine, "connect")
def _tune_sqlite(connection: object, _record: object) -> None:
    if isinstance(connection, sqlite3.Connection):
        connection.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
        for pragma in ("foreign_keys=ON", "synchronous=NORMAL", "cache_size=-16000"):
            connection.execute(f"PRAGMA {pragma}")
