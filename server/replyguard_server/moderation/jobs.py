"""The worker's steps. Each does one short piece of work, and returns whether more may be waiting."""

from datetime import timedelta

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.leases import lease
from replyguard_server.moderation import pacing, sending
from replyguard_server.moderation.batches import Batch, waiting_batches
from replyguard_server.moderation.reapplying import reapply_step
from replyguard_server.tables.rules import Reapplication
from replyguard_server.youtube import quota

PATIENCE = timedelta(minutes=1)


def _due_batches() -> list[Batch]:
    usage = quota.usage()
    return [
        batch
        for batch in waiting_batches()
        if (window := pacing.window(usage, batch.size, batch.urgent)) is not None
        and batch.waiting_since + window <= now()
    ]


def send_due() -> bool:
    # One sender a channel, so that a hold and its undo arrive in order.
    for batch in _due_batches():
        with lease(f"send:{batch.channel_id}", PATIENCE) as held:
            if held:
                # Unless the last holder has just sent it: what is left may be too little for a call.
                if batch.key in (due.key for due in _due_batches()):
                    sending.send(batch)
                return True
    if (channel_id := sending.channel_with_holds_to_check()) is None:
        return False
    with lease(f"send:{channel_id}", PATIENCE) as held:
        if held:
            sending.check_holds(channel_id)
        return held is not None


def reapply_rules_due() -> bool:
    for walk_id, channel_id in db.session.execute(select(Reapplication.id, Reapplication.channel_id)).all():
        with lease(f"reapply:{channel_id}", PATIENCE) as held:
            if held:
                reapply_step(walk_id)
                return True
    return False
