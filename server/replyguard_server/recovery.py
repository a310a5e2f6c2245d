"""Gets work going again when the schedule starts, or starts over because the clock was set back."""

from datetime import timedelta

import structlog
from sqlalchemy import delete, func, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.health import STALLED_AFTER
from replyguard_server.scanning.watching import retry_after_setup
from replyguard_server.tables.alerts import AlertSettings, ChannelCheck
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.decisions import Decision
from replyguard_server.tables.installation import Heartbeat, LeaseRow, QuotaDay
from replyguard_server.tables.pile_ons import PileOnSearch
from replyguard_server.tables.sync_tasks import SyncTask

# The clocks of two machines may differ by this much.
TOLERANCE = timedelta(minutes=1)

# The times that work waits for, or counts its wait from.
WAITED_FOR = (
    AlertSettings.last_tried_at,
    Channel.backoff_until,
    Channel.polled_at,
    Channel.watched_since,
    ChannelCheck.checked_at,
    Decision.sent_at,
    Heartbeat.finished_at,
    LeaseRow.renewed_at,
    PileOnSearch.due_at,
    QuotaDay.paused_until,
    SyncTask.due_at,
    Video.counted_at,
)

log = structlog.get_logger()


@transaction()
def resume_work() -> None:
    # A key in the settings is mended by a restart.
    retry_after_setup()
    latest = db.session.scalar(select(func.max(Heartbeat.finished_at)))
    if latest and now() - latest >= STALLED_AFTER:
        # Everything was off. A job that has yet to have its first turn has not stalled.
        db.session.execute(delete(Heartbeat))
    elif latest and latest > now() + TOLERANCE:
        log.warning("the clock was set back", by=str(latest - now()))
        # A rejection keeps a whole minute in which it can be undone.
        limits = {Decision.not_before: now() + timedelta(minutes=1)} | dict.fromkeys(WAITED_FOR, now())
        for column, limit in limits.items():
            db.session.execute(update(column.class_).where(column > limit).values({column: limit}))
