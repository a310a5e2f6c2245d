"""Finding authors, whose names are stored only with their comments."""

from typing import Any

from sqlalchemy import ColumnElement, Text, func, literal, literal_column, select

from replyguard_server.database import db, is_sqlite
from replyguard_server.database.planning import using
from replyguard_server.review.search import KEY_IS_THE_COMMENT, comment_words
from replyguard_server.tables.comment_indexes import ALL_BY_AUTHOR
from replyguard_server.tables.comments import StoredComment

COMMENTS_TO_LOOK_AT = 200


def name_of(channel_id: int, author_id: str) -> str | None:
    """The name on the author's latest comment, or their id once that has expired. None for a stranger."""
    query = select(func.coalesce(StoredComment.author_name, StoredComment.author_id)).where(
        StoredComment.channel_id == channel_id, StoredComment.author_id == author_id
    )
    return db.session.scalar(using(ALL_BY_AUTHOR, query.order_by(StoredComment.published_at.desc()).limit(1)))


def author_ids_for(channel_id: int, typed: str) -> list[str]:
    """Whom an id or a name stands for. A name may differ in case, and may lack its @."""
    if name_of(channel_id, typed):
        return [typed]
    name = _plain(literal(typed))
    query = select(StoredComment.author_id).where(
        StoredComment.channel_id == channel_id, _plain(StoredComment.author_name) == name
    )
    if is_sqlite():
        tagged = comment_words.c.comment_words.match(literal("tags: n") + func.hex(name, type_=Text))
        query = query.join(comment_words, KEY_IS_THE_COMMENT).where(tagged)
        query = query.with_hint(StoredComment, "NOT INDEXED", "sqlite")
    return sorted(set(filter(None, db.session.scalars(query.limit(COMMENTS_TO_LOOK_AT)))))


def _plain(name: Any) -> ColumnElement[str]:
    return func.lower(func.ltrim(name, literal_column("'@'")))
