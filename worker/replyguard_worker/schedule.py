"""The jobs, and how often each is triggered. What is due is in the database, never in a message."""

from collections.abc import Callable
from dataclasses import dataclass

from replyguard_server.alerts.jobs import alert_due
from replyguard_server.channels.monitoring import monitor_due
from replyguard_server.channels.removal import remove_due
from replyguard_server.health import send_heartbeat
from replyguard_server.learning.jobs import learn_due
from replyguard_server.outbox.jobs import send_due
from replyguard_server.retention.expiry import expire_due
from replyguard_server.retention.purging import purge_due
from replyguard_server.rules.jobs import reapply_rules_due
from replyguard_server.scanning.jobs import scan_due
from replyguard_server.scoring.jobs import score_due


@dataclass(frozen=True)
class Job:
    # Does one short piece of work, and returns whether more is waiting.
    step: Callable[[], bool]
    every_seconds: float

    @property
    def name(self) -> str:
        return self.step.__name__


JOBS = (
    Job(scan_due, 1),
    Job(score_due, 1),
    Job(expire_due, 60),
    Job(remove_due, 2),
    Job(purge_due, 5),
    Job(send_due, 2),
    Job(reapply_rules_due, 2),
    Job(learn_due, 1),
    Job(monitor_due, 5),
    Job(alert_due, 5),
    Job(send_heartbeat, 60),
)
