"""Rejections that were waiting when a backup was made. They may have been undone since."""

from sqlalchemy import URL, NullPool, create_engine, select, update

from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import is_unconfirmed
from replyguard_server.decisions.history import UNDO_TIME
from replyguard_server.decisions.undoing import undo
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.decisions import FINAL_ACTIONS, Decision, Delivery
from replyguard_server.wording import counted


def suspend_rejections(database: URL | str) -> None:
    """Runs before any migration, so it may use only columns that every revision has."""
    waiting = update(Decision).where(Decision.state == Delivery.PENDING, Decision.action.in_(FINAL_ACTIONS))
    with create_engine(database, poolclass=NullPool).begin() as connection:
        connection.execute(waiting.values(state=Delivery.UNCONFIRMED))


@transaction()
def confirm_rejections(channel: Channel, actor: Actor) -> int:
    lock_channel(channel.id)
    confirmation = update(Decision).where(is_unconfirmed(channel.id)).returning(Decision.id)
    confirmation = confirmation.values(state=Delivery.PENDING, not_before=now() + UNDO_TIME)
    if count := len(db.session.scalars(confirmation).all()):
        audit.record(channel.id, actor, f"Confirmed {counted(count, 'rejection')} from a restored backup")
    return count


def undo_rejections(channel: Channel, actor: Actor) -> int:
    ids = db.session.scalars(select(Decision.comment_id).where(is_unconfirmed(channel.id))).all()
    return undo(channel, actor, ids).count
