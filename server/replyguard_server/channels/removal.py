"""Disconnecting a channel and deleting all that is stored about it. Nothing changes on YouTube."""

from sqlalchemy import delete, select

from replyguard_server.database import db
from replyguard_server.database.encryption import WrongSecretKeyError
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.scanning.watching import stop_watching
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.youtube import oauth
from replyguard_server.youtube.connection import connection_of, open_grant

# Small transactions, so that other channels' work is not locked out.
CHUNK = 2000


def remove_channel(channel: Channel) -> bool:
    """Return False if the token could not be revoked, which the owner must then do at Google."""
    channel_id = channel.id
    stop_watching(channel)
    revoked = _disconnect(channel_id)
    chunk = select(StoredComment.id).filter_by(channel_id=channel_id).limit(CHUNK)
    while ids := db.session.scalars(chunk).all():
        with transaction():
            lock_channel(channel_id)
            db.session.execute(delete(StoredComment).where(StoredComment.id.in_(ids)))
    with transaction():
        db.session.execute(delete(Channel).filter_by(id=channel_id))
    return revoked


def _disconnect(channel_id: int) -> bool:
    connection = connection_of(channel_id)
    if connection is None:
        return True
    try:
        revoked = oauth.revoke(open_grant(connection.ciphertext))
    except WrongSecretKeyError:
        revoked = False
    with transaction():
        db.session.delete(connection)
    return revoked
