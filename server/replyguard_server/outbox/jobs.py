"""The worker's job for sending decisions."""

from datetime import timedelta

from replyguard_server.clock import now
from replyguard_server.database.leases import lease
from replyguard_server.outbox import pacing, sending
from replyguard_server.outbox.batches import Batch, waiting_batches
from replyguard_server.youtube import quota

LEASE_TIMEOUT = timedelta(minutes=1)


def _due_batches() -> list[Batch]:
    usage = quota.usage()
    return [
        batch
        for batch in waiting_batches()
        if (window := pacing.window(usage, batch.size, batch.priority)) is not None
        and batch.waiting_since + window <= now()
    ]


def send_due() -> bool:
    # One sender a channel, so that a hold and its undo arrive in order.
    for batch in _due_batches():
        with lease(f"send:{batch.channel_id}", LEASE_TIMEOUT) as held:
            if held:
                # Checked again, since the last holder of the lease may have just sent it.
                if batch.key in (due.key for due in _due_batches()):
                    sending.send(batch)
                return True
    if (channel_id := sending.channel_with_holds_to_check()) is None:
        return False
    with lease(f"send:{channel_id}", LEASE_TIMEOUT) as held:
        if held:
            sending.check_holds(channel_id)
        return held is not None
