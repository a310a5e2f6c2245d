"""The worker's job for applying changed rules to stored comments."""

from datetime import timedelta

from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.database.leases import lease
from replyguard_server.rules.reapplying import reapply_step
from replyguard_server.tables.rules import Reapplication

LEASE_TIMEOUT = timedelta(minutes=1)


def reapply_rules_due() -> bool:
    for reapplication_id, channel_id in db.session.execute(
        select(Reapplication.id, Reapplication.channel_id)
    ).all():
        with lease(f"reapply:{channel_id}", LEASE_TIMEOUT) as held:
            if held:
                reapply_step(reapplication_id)
                return True
    return False
