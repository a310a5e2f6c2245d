"""Rewrites the places where deleted text lingers: the search index and the files' unused space."""

import sqlite3
from contextlib import closing
from pathlib import Path

from replyguard_server.database import BUSY_SECONDS, db, is_sqlite

SEARCH_INDEXES = ("comment_words", "comment_authors")
HAS_TEXT = "WHERE new.text IS NOT NULL"


def compact() -> bool:
    """Return False if a long read kept old pages alive, so that it must be done again."""
    # PostgreSQL would wait for this session's own transaction to end.
    db.session.rollback()
    if is_sqlite():
        return compact_sqlite(Path(db.engine.url.database or ""))
    _compact_postgresql()
    return True


def compact_sqlite(path: Path) -> bool:
    with closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)) as database:
        _rebuild_search_index(database)
        database.execute("VACUUM")
        # Writers wait for as long as the checkpoint waits for readers.
        database.execute("PRAGMA busy_timeout=5000")
        busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def _rebuild_search_index(database: sqlite3.Connection) -> None:
    """FTS5 deletes an entry by adding its words once more, and even `optimize` may keep them."""
    # The statement is the trigger's own, so that it suits a database of any revision.
    [trigger] = database.execute(
        "SELECT sql FROM sqlite_master WHERE name = 'comment_words_insert'"
    ).fetchone()
    insert = trigger.partition(" BEGIN ")[2].partition(HAS_TEXT)[0]
    database.executescript(
        f"""BEGIN IMMEDIATE;
        INSERT INTO comment_words (comment_words) VALUES ('delete-all');
        {insert} FROM comments AS new {HAS_TEXT} ORDER BY 1;
        COMMIT;"""
    )


def _compact_postgresql() -> None:
    """Not VACUUM FULL, which would stop every reader."""
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        for index in SEARCH_INDEXES:
            # What an interrupted rebuild leaves behind.
            for suffix in ("ccnew", "ccold"):
                connection.exec_driver_sql(f"DROP INDEX CONCURRENTLY IF EXISTS {index}_{suffix}")
            connection.exec_driver_sql(f"REINDEX INDEX CONCURRENTLY {index}")
        connection.exec_driver_sql("VACUUM (ANALYZE) comments, earlier_texts")
