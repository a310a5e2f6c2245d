"""The channel lock, which orders all writers of a channel's comments."""

from typing import Any

from sqlalchemy import update

from replyguard_server.database import db
from replyguard_server.database.transactions import in_transaction, transaction
from replyguard_server.tables.channels import Channel


def lock_channel(channel_id: int) -> bool:
    """Make the channel's other writers wait until this transaction ends. False if the channel is gone."""
    if not in_transaction():
        raise RuntimeError("A channel can be locked only inside a transaction.")
    # An update that changes nothing locks on SQLite too, which has no SELECT FOR UPDATE.
    return update_channel(channel_id, watched=Channel.watched)


@transaction()
def update_channel(channel_id: int, **values: Any) -> bool:
    """Change the channel's row, which also locks it. False if the channel is gone."""
    change = update(Channel).filter_by(id=channel_id, removed=False).values(values)
    return bool(db.session.connection().execute(change).rowcount)
