"""Writes many comments in one statement.

The rows travel as one JSON document that the database takes apart. That is several times quicker than
binding each value, leaves Python free for the model meanwhile, and flushes the search index only once.
"""

from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

import orjson
from sqlalchemy import JSON, ColumnElement, Text, cast, func, literal, literal_column, select, true, update

from replyguard_server.database import db, is_sqlite, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.comments import StoredComment

Values = dict[str, Any]


def _as_stored(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00")


def _columns(rows: list[Values]) -> dict[str, ColumnElement[Any]]:
    document = literal(orjson.dumps(rows, _as_stored, orjson.OPT_PASSTHROUGH_DATETIME).decode(), Text)
    if is_sqlite():
        row = func.json_each(document).table_valued("value").c.value
        return {name: func.json_extract(row, f"$.{name}") for name in rows[0]}
    table = func.json_populate_recordset(literal_column("NULL::comments"), cast(document, JSON))
    return dict(table.table_valued(*rows[0]).c.items())


@transaction()
def insert_comments(rows: list[Values]) -> None:
    """Leaves out those that are stored already."""
    if rows:
        # The search index is quickest in order of time, and SQLite's grammar needs the WHERE.
        columns = _columns(sorted(rows, key=itemgetter("published_at")))
        statement = upsert(StoredComment).from_select(list(columns), select(*columns.values()).where(true()))
        db.session.connection().execute(statement.on_conflict_do_nothing())


@transaction()
def update_unedited(rows: list[Values]) -> None:
    """Update each comment by `id`, unless its stored text no longer equals the row's `text`."""
    if rows:
        columns = _columns(sorted(rows, key=itemgetter("id")))
        unedited = (StoredComment.id == columns.pop("id")) & (StoredComment.text == columns.pop("text"))
        db.session.connection().execute(update(StoredComment).where(unedited).values(columns))
