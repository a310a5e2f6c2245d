"""One worker's turn at reading a channel: what it gives to each handler."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from replyguard_server.database.leases import Lease
from replyguard_server.database.locks import lock_channel, update_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.scanning.budget import record_spending
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import Urgency
from replyguard_server.youtube.client import YouTube


class TurnOverError(Exception):
    """Another worker has taken the channel over, or the channel has been removed."""


@dataclass
class Turn:
    # A copy from the start of the turn. Change it through `update_channel`.
    channel: Channel
    youtube: YouTube
    lease: Lease
    # The urgency of the current task. The tasks that it queues inherit it.
    urgency: Urgency = Urgency.CHANGES

    @property
    def youtube_id(self) -> str:
        return self.channel.youtube_id or ""

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that holds the channel's lock. Raises TurnOverError if the lease is lost."""
        with transaction():
            if not (self.lease.renew() and lock_channel(self.channel.id)):
                raise TurnOverError
            self._record_calls()
            yield

    def _record_calls(self) -> None:
        calls = self.youtube.take_tally()
        record_spending(self.channel.id, calls.units)
        if calls.answered and self.channel.failures:
            self.update_channel(failures=0, setup_problem=None)

    def update_channel(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self.channel, name, value)
        update_channel(self.channel.id, **values)

    def is_live(self, written_at: datetime) -> bool:
        """Whether something was written since the channel was first watched."""
        since = self.channel.watched_since
        if since is None:
            return False
        # YouTube's times are whole seconds. In the second when watching began, a backfill counts as old.
        return written_at >= (since if self.urgency is Urgency.BACKGROUND else since.replace(microsecond=0))
