"""Checks each channel now and then for stopped scanning and for comments about to expire, and alerts."""

from datetime import timedelta

from sqlalchemy import delete, func, select

from replyguard_server.alerts.digest import raise_digest_if_due
from replyguard_server.alerts.queue import raise_alert
from replyguard_server.channels.notices import Notice, notices_for
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.leases import do_if_due
from replyguard_server.database.transactions import transaction
from replyguard_server.retention.expiring import REMINDER, expiring_evidence, expiring_holds
from replyguard_server.scanning.status import status_of
from replyguard_server.tables.alerts import Alert, AlertKind, ChannelCheck
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube.connection import connection_of

LEASE_TIMEOUT = timedelta(minutes=3)
EVERY = timedelta(minutes=5)
# The quietest channel is polled more often than this.
SILENCE = timedelta(hours=1)
ALERTS_KEPT = timedelta(days=30)


def monitor_due() -> bool:
    return do_if_due("monitor", LEASE_TIMEOUT, _channel_to_check, _check)


def _channel_to_check() -> int | None:
    due = ChannelCheck.checked_at.is_(None) | (ChannelCheck.checked_at <= now() - EVERY)
    query = select(Channel.id).outerjoin(ChannelCheck).where(Channel.youtube_id.is_not(None), due)
    return db.session.scalar(query.order_by(ChannelCheck.checked_at.nulls_first()).limit(1))


@transaction()
def _check(channel_id: int) -> None:
    channel = db.session.get_one(Channel, channel_id, populate_existing=True)
    status = status_of(channel)
    evidence, holds = (
        db.session.scalars(select(func.count()).select_from(query.subquery())).one()
        for query in (expiring_evidence(channel_id), expiring_holds(channel_id))
    )
    check = db.session.get(ChannelCheck, channel_id, populate_existing=True) or ChannelCheck(
        channel_id=channel_id
    )
    silent = channel.watched and now() - (status.last_scan_at or channel.created_at) > SILENCE
    check.checked_at, check.expiring_evidence, check.expiring_holds = now(), evidence, holds
    check.silent_since = (check.silent_since or check.checked_at) if silent else None
    db.session.add(check)
    db.session.flush()

    for notice in notices_for(channel_id):
        kind = AlertKind.STOPPED if notice.level == "danger" else AlertKind.EXPIRY
        cause = f" {status.problem}" if notice.topic == "scanning" and status.problem else ""
        raise_alert(channel_id, kind, f"{notice.topic}:{_occasion(notice, check)}", notice.text + cause)
    raise_digest_if_due(channel_id)
    db.session.execute(
        delete(Alert).where(Alert.channel_id == channel_id, Alert.created_at < now() - ALERTS_KEPT)
    )


def _occasion(notice: Notice, check: ChannelCheck) -> object:
    """The notice is sent as an alert again only when this value changes."""
    match notice.topic:
        case "connection":
            connection = connection_of(check.channel_id)
            return connection and connection.died_at
        case "scanning":
            return check.silent_since
        case _:
            return now().toordinal() // REMINDER.days
