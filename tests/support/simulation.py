"""Runs the worker's jobs in this process, under a clock that jumps from one due moment to the next."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import time_machine
from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention.expiry import expire_due
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scoring.jobs import score_due
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import SyncTask

# When the quota resets: midnight, Pacific time.
MIDNIGHT = datetime(2030, 1, 15, 8, tzinfo=UTC)


class Simulation:
    def __init__(self, traveller):
        self._traveller = traveller

    def work(self):
        """Do all that is due at this moment."""
        while scan_due() | score_due() | expire_due():
            pass

    def sleep(self, **duration):
        """Let time pass with nothing running, as on a closed laptop."""
        self._traveller.shift(timedelta(**duration))

    def next_due(self):
        columns = (SyncTask.due_at, Channel.backoff_until)
        moments = [db.session.scalar(select(func.min(column)).where(column > now())) for column in columns]
        return min(filter(None, moments), default=now() + timedelta(days=1))

    def run(self, **duration):
        """Let time pass with the worker running."""
        end = now() + timedelta(**duration)
        self.work()
        while now() < end:
            self._traveller.move_to(min(self.next_due() + timedelta(milliseconds=1), end))
            self.work()


@contextmanager
def simulation(start=MIDNIGHT):
    with time_machine.travel(start, tick=False) as traveller:
        yield Simulation(traveller)
