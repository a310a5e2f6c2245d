"""One worker's turn at reading a channel."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import case

from replyguard_server.database.leases import Lease
from replyguard_server.database.locks import lock_channel
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import Urgency
from replyguard_server.youtube import quota
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.connection import credentials_for
from replyguard_server.youtube.resources import Resource


class TurnOverError(Exception):
    """Another worker has taken the channel over, or the channel has been removed."""


class Turn(YouTube):
    """A client that returns from each call only while it still has the right to write what it got."""

    def __init__(self, channel: Channel, lease: Lease) -> None:
        super().__init__(credentials_for(channel.id))
        # A copy from the start of the turn: changes go through `change`.
        self.stored = channel
        self.channel_id = channel.id
        self.youtube_id = channel.youtube_id or ""
        self.lease = lease
        # That of the task in hand, which those that it gives rise to inherit.
        self.urgency = Urgency.CHANGES
        self._reading_ahead = False

    def _call(self, method: str, units: int = 1, **parameters: Any) -> Resource:
        answer = super()._call(method, units, **parameters)
        if not self._reading_ahead:
            self.lock(failures=0)
        return answer

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        """For several calls with no writing between them."""
        self._reading_ahead = True
        try:
            yield
        finally:
            self._reading_ahead = False
        self.lock(failures=0)

    def lock(self, **values: Any) -> None:
        """Begin to write: renew the lease, and book the units spent so far to the channel's share."""
        day = quota.today()
        spent = case((Channel.spent_on == day, Channel.spent), else_=0) + self.units_spent
        self.units_spent = 0
        if not (self.lease.renew() and self.change(**values, spent_on=day, spent=spent)):
            raise TurnOverError

    def change(self, **values: Any) -> bool:
        for name in values.keys() - {"spent"}:
            setattr(self.stored, name, values[name])
        return lock_channel(self.channel_id, **values)

    def is_live(self, written_at: datetime) -> bool:
        since = self.stored.watched_since
        if since is None:
            return False
        # YouTube gives whole seconds. Within the second in which watching began, a backfill finds no live.
        return written_at >= (since if self.urgency is Urgency.BACKGROUND else since.replace(microsecond=0))
