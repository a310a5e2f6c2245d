"""The worker's job for learning."""

from datetime import timedelta

from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.database.leases import lease
from replyguard_server.learning.applying import apply_step
from replyguard_server.learning.fitting import fit, needs_fitting
from replyguard_server.learning.state import learning_of
from replyguard_server.tables.channels import Channel

LEASE_TIMEOUT = timedelta(seconds=30)


def learn_due() -> bool:
    """One step for each channel. It never asks for more, which keeps a large channel from taking a core."""
    for channel_id in db.session.scalars(select(Channel.id).where(~Channel.removed)).all():
        learning = learning_of(channel_id)
        if (is_outdated := needs_fitting(learning)) or learning.applied_to_time:
            with lease(f"learn:{channel_id}", LEASE_TIMEOUT) as held:
                if held:
                    if is_outdated:
                        fit(channel_id)
                    apply_step(channel_id)
    return False
