"""Shares the day's reading quota between channels, and keeps the less urgent work from using it up."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import case, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import update_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import Urgency
from replyguard_server.youtube import quota

# The part of a channel's remaining share that work of each urgency must leave for more urgent work.
SAVED = {Urgency.CHANGES: 0.3, Urgency.BACKGROUND: 0.7}


@dataclass(frozen=True)
class Budget:
    left: int
    time_left: timedelta
    share: float
    # What each other watched channel has not spent of its share.
    unspent: list[float]

    def allowance(self, urgency: Urgency) -> float:
        """The units that work of this urgency may spend now. Unused shares are freed as the day goes by."""
        if urgency is Urgency.NEWEST:
            return self.left
        return self.left - (SAVED[urgency] * self.share + sum(self.unspent)) * (
            self.time_left / timedelta(days=1)
        )

    @property
    def shortest_poll(self) -> timedelta:
        """The interval at which all polls together take half of what is left."""
        return self.time_left / max(1, self.left / 2 / (1 + len(self.unspent)))


def budget_of(channel_id: int) -> Budget:
    usage, today = quota.usage(), quota.today()
    others = select(Channel.spent_on, Channel.spent).where(Channel.watched, Channel.id != channel_id)
    spent = [units if day == today else 0 for day, units in db.session.execute(others)]
    share = usage.reading_limit / (1 + len(spent))
    return Budget(
        usage.left_for_reading, usage.resets_at - now(), share, [max(0, share - units) for units in spent]
    )


@transaction()
def record_spending(channel_id: int, units: int) -> None:
    """Count the units against the channel's share of today's quota."""
    if units:
        today = quota.today()
        before = case((Channel.spent_on == today, Channel.spent), else_=0)
        update_channel(channel_id, spent_on=today, spent=before + units)
