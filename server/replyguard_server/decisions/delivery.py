"""Queries on whether decisions have reached YouTube."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, Row, and_, func, or_, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.decisions import Decision, Delivery

# YouTube's listings show a change only after a while.
SETTLING_TIME = timedelta(minutes=5)


def latest_decisions(comment_ids: Collection[int]) -> dict[int, Decision]:
    latest = select(func.max(Decision.id)).where(Decision.comment_id.in_(comment_ids))
    query = select(Decision).where(Decision.id.in_(latest.group_by(Decision.comment_id)))
    found = db.session.scalars(query.execution_options(populate_existing=True))
    return {decision.comment_id: decision for decision in found}


def recently_sent(comment_ids: Collection[int]) -> set[int]:
    """The comments that YouTube may still list as they were before a decision."""
    sent = and_(Decision.comment_id.in_(comment_ids), Decision.sent_at > now() - SETTLING_TIME)
    return set(db.session.scalars(select(Decision.comment_id).where(sent)))


def is_pending(channel_id: int) -> ColumnElement[bool]:
    return and_(Decision.state == Delivery.PENDING, Decision.channel_id == channel_id)


def has_failed(channel_id: int) -> ColumnElement[bool]:
    return and_(Decision.state == Delivery.FAILED, Decision.channel_id == channel_id, ~Decision.dismissed)


def is_unconfirmed(channel_id: int) -> ColumnElement[bool]:
    return and_(Decision.state == Delivery.UNCONFIRMED, Decision.channel_id == channel_id)


def is_undelivered(channel_id: int) -> ColumnElement[bool]:
    return or_(is_pending(channel_id), has_failed(channel_id), is_unconfirmed(channel_id))


def count_decisions(condition: ColumnElement[bool]) -> int:
    return db.session.scalars(select(func.count()).select_from(Decision).where(condition)).one()


def with_comments(condition: ColumnElement[bool], limit: int) -> Sequence[Row[Decision, StoredComment]]:
    latest = select(Decision.id).where(condition).order_by(Decision.id.desc()).limit(limit)
    query = select(Decision, StoredComment).join(StoredComment).where(Decision.id.in_(latest))
    return db.session.execute(query.order_by(Decision.id.desc())).all()
