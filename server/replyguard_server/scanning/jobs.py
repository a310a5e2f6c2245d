"""What the worker calls. Each does one short step, and returns whether more may be waiting."""

import random
from contextlib import suppress

from sqlalchemy import select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.detection import current_detector
from replyguard_server.leases import lease
from replyguard_server.scanning.runner import PATIENCE, take_turn
from replyguard_server.scanning.scoring import UNSCORED, score_step
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.errands import Errand
from replyguard_server.youtube import quota
from replyguard_server.youtube.errors import QuotaError, SetupError


def scan_due() -> bool:
    first = select(Errand.rank).where(Errand.channel_id == Channel.id, Errand.due_at <= now())
    first_rank = first.order_by(Errand.rank).limit(1).scalar_subquery()
    awake = Channel.resting_until.is_(None) | (Channel.resting_until <= now())
    # Among equally urgent channels, the one that has had the least quota goes first.
    due = select(Channel.id).where(awake, first_rank.is_not(None))
    channel_ids = db.session.scalars(
        due.order_by(first_rank, Channel.spent_on.nulls_first(), Channel.spent)
    ).all()
    if not channel_ids or not quota.usage().left_for_reading:
        return False
    # The ledger and the errand have the cause, and the channel's status shows it.
    with suppress(QuotaError, SetupError):
        return any(map(take_turn, channel_ids))
    return False


def score_due() -> bool:
    unscored = UNSCORED.where(StoredComment.channel_id == Channel.id)
    channels = db.session.execute(
        select(
            Channel.id,
            unscored.filter_by(news=True).exists().label("news"),
            unscored.exists().label("backlog"),
            Channel.model_version,
            Channel.rescored_to,
        )
    ).all()
    for channel in sorted(channels, key=lambda row: (not row.news, not row.backlog, random.random())):
        if (
            channel.backlog
            or channel.rescored_to is not None
            or channel.model_version not in (None, current_detector().version)
        ):
            # The lease only spares work: two workers that score the same thread write the same verdicts.
            with lease(f"score:{channel.id}", PATIENCE) as held:
                if held:
                    score_step(channel.id)
                    return True
    return False
