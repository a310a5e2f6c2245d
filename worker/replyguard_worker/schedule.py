"""The jobs, and how often each is nudged. What is due is in the database, never in a message."""

from collections.abc import Callable
from dataclasses import dataclass

from replyguard_server import health
from replyguard_server.alerts import jobs as alerts
from replyguard_server.moderation import jobs as moderation
from replyguard_server.scanning import expiry
from replyguard_server.scanning import jobs as scanning


@dataclass(frozen=True)
class Job:
    # Does one short piece of work, and returns whether more is waiting.
    step: Callable[[], bool]
    every_seconds: float

    @property
    def name(self) -> str:
        return self.step.__name__


JOBS = (
    Job(scanning.scan_due, 1),
    Job(scanning.score_due, 1),
    Job(expiry.expire_due, 60),
    Job(moderation.send_due, 2),
    Job(moderation.reapply_rules_due, 2),
    Job(alerts.alert_due, 5),
    Job(health.send_heartbeat, 60),
)
