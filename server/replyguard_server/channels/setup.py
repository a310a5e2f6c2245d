"""What the owner does to get a channel scanned: a key, the channel itself, pausing and resuming."""

import re

from sqlalchemy import select

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.database import db, encryption
from replyguard_server.database.transactions import transaction
from replyguard_server.scanning import watching
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube import keys
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.connection import connect
from replyguard_server.youtube.oauth import Grant
from replyguard_server.youtube.resources import RemoteChannel
from replyguard_server.youtube.targets import resolve


def has_key() -> bool:
    try:
        return keys.api_key() is not None
    except encryption.WrongSecretKeyError:
        return False


def has_channels() -> bool:
    return db.session.scalar(select(Channel.id).where(Channel.youtube_id.is_not(None)).limit(1)) is not None


def save_key(key: str) -> None:
    """Keep the key, if YouTube accepts it."""
    if not re.fullmatch(r"[\w-]+", key, re.ASCII):
        raise ReplyguardError("That is not an API key. Copy it again, without quotes or spaces.")
    YouTube(api_key=key).check()
    encryption.write_secret(keys.SECRET_NAME, key)
    watching.retry_after_setup()


def check_key() -> None:
    """Ask YouTube about the key in place, which may have been mended in Google Cloud."""
    YouTube().check()
    watching.retry_after_setup()


def connect_channel(channel: Channel, grant: Grant, actor: Actor) -> None:
    connect(channel, grant, actor)
    if channel.watched:
        watching.scan_now(channel)


def add_channel(target: str, actor: Actor) -> Channel:
    return _add(resolve(target)[0], actor)


def add_own_channel(grant: Grant, actor: Actor) -> Channel:
    """Watch the channel that was picked at Google's sign-in, which needs no API key."""
    owned = YouTube(grant.credentials()).own_channel()
    if owned is None:
        raise ReplyguardError(
            "That Google account has no YouTube channel. Connect again and pick one that has."
        )
    return _add(owned, actor)


@transaction()
def _add(remote: RemoteChannel, actor: Actor) -> Channel:
    channel = watching.store_channel(remote)
    set_watched(channel, True, actor)
    return channel


@transaction()
def set_watched(channel: Channel, watched: bool, actor: Actor) -> None:
    if watched:
        watching.start_watching(channel)
    else:
        watching.stop_watching(channel)
    audit.record(channel.id, actor, "Started watching the channel" if watched else "Paused scanning")
