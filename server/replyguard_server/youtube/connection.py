"""A channel's OAuth grant, without which nothing can be done on YouTube."""

import json
from dataclasses import asdict
from functools import lru_cache

from google.oauth2.credentials import Credentials
from sqlalchemy import select, update

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db, encryption
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.channels import Channel, Connection
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.errors import AuthError
from replyguard_server.youtube.oauth import Grant

RECONNECT = "Google no longer accepts this channel's connection. Reconnect it; decisions wait until then."


def connection_of(channel_id: int) -> Connection | None:
    return db.session.get(Connection, channel_id, populate_existing=True)


def is_dead(channel_id: int) -> bool:
    connection = connection_of(channel_id)
    return connection is not None and connection.died_at is not None


def why_cannot_act(channel: Channel) -> str | None:
    """Why decisions cannot go to YouTube. A dead token is no such reason: they wait for the reconnection."""
    if channel.imported:
        return "These comments were imported from a file, so they cannot be held or rejected on YouTube."
    if connection_of(channel.id) is None:
        return "This channel is read-only. To hold, reject or ban, its owner must connect it with Google."
    return None


def connect(channel: Channel, grant: Grant, actor: Actor) -> None:
    """Store the grant, after checking that it belongs to this channel."""
    owned = YouTube(grant.credentials(), moderating=True).own_channel()
    if owned is None or owned.id != channel.youtube_id:
        picked = f"the channel “{owned.title}”" if owned else "an account without a channel"
        raise ReplyguardError(
            f"You signed in as {picked}, not “{channel.title}”. Connect again and pick that channel: "
            "a Brand Account has its own entry in Google's list."
        )
    ciphertext = encryption.encrypt(json.dumps(asdict(grant)))
    with transaction():
        db.session.merge(
            Connection(channel_id=channel.id, ciphertext=ciphertext, connected_at=now(), died_at=None)
        )
        audit.record(channel.id, actor, "Connected the channel with Google")


def open_grant(ciphertext: str) -> Grant:
    return Grant(**json.loads(encryption.decrypt(ciphertext)))


@lru_cache(maxsize=256)
def _shared_credentials(ciphertext: str) -> Credentials:
    """Cached, so that an access token is used for its whole hour and not fetched again for every job."""
    return open_grant(ciphertext).credentials()


def credentials_for(channel_id: int) -> Credentials | None:
    ciphertext = db.session.scalar(
        select(Connection.ciphertext).filter_by(channel_id=channel_id, died_at=None)
    )
    return _shared_credentials(ciphertext) if ciphertext else None


@transaction()
def mark_dead(channel_id: int) -> None:
    """Stop using the token until the owner reconnects."""
    died = update(Connection).filter_by(channel_id=channel_id, died_at=None).values(died_at=now())
    if db.session.scalar(died.returning(Connection.channel_id)):
        audit.record(channel_id, Actor("Replyguard"), "The connection with Google stopped working")


def check_token(channel: Channel) -> None:
    """Ask YouTube whether the channel's token still works. Costs one unit."""
    if reason := why_cannot_act(channel):
        raise ReplyguardError(reason)
    if credentials := credentials_for(channel.id):
        try:
            owned = YouTube(credentials, moderating=True).own_channel()
        except AuthError:
            owned = None
        if owned is not None and owned.id == channel.youtube_id:
            return
        mark_dead(channel.id)
    raise ReplyguardError(RECONNECT)
