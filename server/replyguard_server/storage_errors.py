"""Says in plain words when an exception means a full disk or a damaged database."""

import errno
import sqlite3

FULL = "The disk is full, so nothing can be saved. Free some space, then try again."
DAMAGED = (
    "The database is damaged. Stop Replyguard, and put your latest backup back with `replyguard restore`."
)
UNWRITABLE = "The database cannot be read or written. Check its disk's free space and its files' permissions."

BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
}
BY_POSTGRESQL_STATE = {"53100": FULL, "XX001": DAMAGED, "XX002": DAMAGED, "58030": UNWRITABLE}


def storage_problem(error: BaseException | None) -> str | None:
    """The cause and its remedy, or None for any other kind of error."""
    if isinstance(error, OSError):
        return FULL if error.errno == errno.ENOSPC else None
    # SQLAlchemy wraps the driver's exception.
    cause = getattr(error, "orig", error)
    # The low byte of SQLite's extended code is the primary one.
    by_code = BY_SQLITE_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    return by_code or BY_POSTGRESQL_STATE.get(getattr(cause, "sqlstate", ""))
