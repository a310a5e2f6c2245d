"""The worker's job for scoring."""

import random
from datetime import timedelta

from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.database.leases import lease
from replyguard_server.detection import current_detector
from replyguard_server.scanning.storing import UNSCORED
from replyguard_server.scoring.scorer import score_step
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment

LEASE_TIMEOUT = timedelta(seconds=30)


def score_due() -> bool:
    unscored = UNSCORED.where(StoredComment.channel_id == Channel.id)
    channels = db.session.execute(
        select(
            Channel.id,
            unscored.filter_by(live=True).exists().label("live"),
            unscored.exists().label("backlog"),
            Channel.model_version,
            Channel.rescored_to,
        ).where(~Channel.removed)
    ).all()
    for channel in sorted(channels, key=lambda row: (not row.live, not row.backlog, random.random())):
        if (
            channel.backlog
            or channel.rescored_to is not None
            or channel.model_version not in (None, current_detector().version)
        ):
            # The lease only spares work: two workers that score the same thread write the same verdicts.
            with lease(f"score:{channel.id}", LEASE_TIMEOUT) as held:
                if held:
                    score_step(channel.id)
                    return True
    return False
