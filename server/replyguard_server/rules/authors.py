"""Trusted authors and those on the watchlist, for one channel at a time."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row, ScalarSelect, delete, select
from sqlalchemy.orm import InstrumentedAttribute

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.database import db, upsert
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.rules.holds import withdraw_unsent_holds
from replyguard_server.rules.reapplying import reapply
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.decisions import AuditEntry
from replyguard_server.tables.rules import AuthorStanding, Standing

SUMMARIES = {
    Standing.TRUSTED: "Trusted an author",
    Standing.BLOCKED: "Put an author on the watchlist",
    None: "Took an author off the trusted list or the watchlist",
}


def standing_of(channel_id: int, author_id: str) -> Standing | None:
    return db.session.scalar(
        select(AuthorStanding.standing).filter_by(channel_id=channel_id, author_id=author_id)
    )


@transaction()
def set_standing(channel: Channel, author_id: str, standing: Standing | None, actor: Actor) -> None:
    if author_id == channel.youtube_id:
        raise ReplyguardError("The channel's own comments are never flagged, so there is nothing to change.")
    if standing is standing_of(channel.id, author_id):
        return
    lock_channel(channel.id)
    author = {"channel_id": channel.id, "author_id": author_id}
    if standing is None:
        db.session.execute(delete(AuthorStanding).filter_by(**author))
    else:
        change = upsert(AuthorStanding).values(**author, standing=standing)
        db.session.execute(
            change.on_conflict_do_update(index_elements=list(author), set_={"standing": standing})
        )
    audit.record(channel.id, actor, SUMMARIES[standing], author_id)
    reapply(channel.id, (StoredComment.channel_id == channel.id) & (StoredComment.author_id == author_id))
    withdraw_unsent_holds(channel, actor)


def _name(channel_id: int, author_id: InstrumentedAttribute[Any]) -> ScalarSelect[str | None]:
    """Names are looked up in comments, so that they expire with them."""
    names = select(StoredComment.author_name).filter_by(channel_id=channel_id, author_id=author_id)
    return names.order_by(StoredComment.published_at.desc()).limit(1).scalar_subquery()


def listed_authors(channel_id: int) -> Sequence[Row[str, str | None, Standing]]:
    """The id, name and standing of each."""
    name = _name(channel_id, AuthorStanding.author_id).label("name")
    query = select(AuthorStanding.author_id, name, AuthorStanding.standing).filter_by(channel_id=channel_id)
    return db.session.execute(query.order_by(name)).all()


def names_in(channel_id: int, entry_ids: Collection[int]) -> dict[int, str | None]:
    """The name of the author that each audit entry is about."""
    query = select(AuditEntry.id, _name(channel_id, AuditEntry.author_id)).where(AuditEntry.id.in_(entry_ids))
    return dict(db.session.execute(query).all())
