"""The channel lock, which orders all writers of a channel's comments."""

from typing import Any

from sqlalchemy import update

from replyguard_server.database import db
from replyguard_server.tables.channels import Channel


def lock_channel(channel_id: int, **values: Any) -> bool:
    """Update the channel's row, which makes every other writer of its comments wait. False if it is gone."""
    change = update(Channel).filter_by(id=channel_id).values(values or {"watched": Channel.watched})
    return bool(db.session.connection().execute(change).rowcount)
