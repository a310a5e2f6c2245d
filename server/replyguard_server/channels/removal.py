"""Disconnecting a channel and deleting all that is stored about it. Nothing changes on YouTube."""

from sqlalchemy import delete, select

from replyguard_server.database import db
from replyguard_server.database.encryption import WrongSecretKeyError
from replyguard_server.database.locks import update_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.retention.purging import request_purge
from replyguard_server.tables.base import Base
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.youtube import oauth
from replyguard_server.youtube.connection import connection_of, open_grant

# Small transactions, so that other channels' work is not locked out.
CHUNK = 2000
LARGE_TABLES = ("comments", "videos", "decisions", "audit_entries")


def remove_channel(channel: Channel) -> bool:
    """Hide the channel and stop its work. The worker deletes its comments.

    Return False if the token could not be revoked, which the owner must then do at Google.
    """
    revoked = _revoke(channel.id)
    with transaction():
        # Without its YouTube id, the channel can be added afresh while this one is being deleted.
        update_channel(channel.id, removed=True, watched=False, youtube_id=None, handle=None, title="")
        for table in Base.metadata.sorted_tables:
            if "channel_id" in table.c and table.name not in LARGE_TABLES:
                db.session.execute(delete(table).filter_by(channel_id=channel.id))
    return revoked


@transaction()
def remove_due() -> bool:
    """Delete a chunk of a removed channel's comments or, when none is left, the channel."""
    channel_id = db.session.scalar(select(Channel.id).where(Channel.removed).limit(1))
    if channel_id is None:
        return False
    chunk = select(StoredComment.id).filter_by(channel_id=channel_id).limit(CHUNK)
    if ids := db.session.scalars(chunk).all():
        db.session.execute(delete(StoredComment).where(StoredComment.id.in_(ids)))
    else:
        db.session.execute(delete(Channel).filter_by(id=channel_id))
        request_purge(at_once=True)
    return True


def _revoke(channel_id: int) -> bool:
    connection = connection_of(channel_id)
    try:
        return connection is None or oauth.revoke(open_grant(connection.ciphertext))
    except WrongSecretKeyError:
        return False
