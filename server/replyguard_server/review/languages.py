"""The languages that a channel's comments are in."""

from babel import Locale
from sqlalchemy import func, select

from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.tables.comment_indexes import ALL_BY_LANGUAGE
from replyguard_server.tables.comments import StoredComment

ENGLISH = Locale("en")


def language_name(code: str) -> str:
    return str(ENGLISH.languages.get(code, code))


def languages_of(channel_id: int) -> list[str]:
    """Their codes. It leaps through the index from each to the next, where DISTINCT would read all of it."""
    language = StoredComment.language
    first = using(ALL_BY_LANGUAGE, select(func.min(language).label("code")).filter_by(channel_id=channel_id))
    found = first.where(language.is_not(None)).cte(recursive=True)
    following = first.where(language > found.c.code).scalar_subquery()
    found = found.union_all(select(following).where(found.c.code.is_not(None)))
    return list(filter(None, db.session.scalars(select(found.c.code))))
