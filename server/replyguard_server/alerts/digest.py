"""The daily summary."""

from datetime import timedelta

from sqlalchemy import func, select

from replyguard_server.alerts.queue import raise_alert
from replyguard_server.alerts.settings import settings_of
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.pile_ons.search import pile_ons
from replyguard_server.tables.alerts import AlertKind
from replyguard_server.tables.comment_indexes import ABUSE, SPAM, WAITING
from replyguard_server.tables.comments import THREAT_PRIORITY, Flag, StoredComment
from replyguard_server.wording import counted

DAY = timedelta(days=1)


@transaction()
def raise_digest_if_due(channel_id: int) -> None:
    settings = settings_of(channel_id)
    if AlertKind.DIGEST not in settings.kinds or now() - settings.digested_at < DAY:
        return
    # Advanced by whole days, so that the digest always comes at the same hour.
    settings.digested_at += (now() - settings.digested_at) // DAY * DAY
    since = now() - DAY
    counts = select(
        func.count(),
        func.count().filter(ABUSE),
        func.count().filter(ABUSE, StoredComment.priority >= THREAT_PRIORITY),
        func.count().filter(WAITING),
        func.count().filter(SPAM),
        func.count().filter(StoredComment.flag == Flag.UNCHECKED),
    ).where(StoredComment.channel_id == channel_id, StoredComment.published_at >= since)
    total, abuse, threats, waiting, spam, unchecked = db.session.execute(counts).one()
    message = (
        f"In the last day: {counted(total, 'comment')}, {abuse:,} abusive, {counted(threats, 'threat')}, "
        f"{counted(len(pile_ons(channel_id, since, limit=1000)), 'pile-on')}, {unchecked:,} unchecked. "
        f"{waiting:,} waiting for review."
    )
    if spam:
        message += f" {spam:,} waiting as spam."
    raise_alert(channel_id, AlertKind.DIGEST, f"digest:{settings.digested_at.isoformat()}", message, "review")
