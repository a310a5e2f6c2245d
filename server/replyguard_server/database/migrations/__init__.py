"""Brings the database up to date at start, once, however many processes start together."""

import sqlite3
from contextlib import nullcontext
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DatabaseError

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db, is_sqlite
from replyguard_server.settings import current_settings
from replyguard_server.storage_errors import storage_problem

ADVISORY_LOCK = 8740
# The first with RETURNING.
OLDEST_SQLITE = (3, 35)


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate() -> None:
    if is_sqlite() and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise ReplyguardError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Replyguard needs 3.35 or newer. "
            "Install it with a newer Python, such as one from python.org or `uv python install`."
        )
    file_lock = FileLock(current_settings().home / "migrations.lock") if is_sqlite() else nullcontext()
    try:
        with file_lock, db.engine.begin() as connection:
            if is_sqlite():
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                # The driver opens no transaction for DDL, so a crash would leave half a migration.
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            command.upgrade(alembic_config(connection), "head")
    except DatabaseError as error:
        cause = str(error.orig).splitlines()[0]
        remedy = storage_problem(error) or (
            "Check REPLYGUARD_DATABASE_URL and REPLYGUARD_HOME, and that the database is running."
        )
        raise ReplyguardError(f"Cannot open the database {db.engine.url}: {cause}. {remedy}") from None
    except CommandError:
        raise ReplyguardError(
            "The database was written by a newer Replyguard. Upgrade this installation."
        ) from None
