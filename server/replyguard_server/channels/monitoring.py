"""Checks each channel now and then for stopped scanning and for comments about to expire, and alerts."""

from datetime import timedelta

from sqlalchemy import delete, func, select, update

from replyguard_server.alerts.digest import raise_digest_if_due
from replyguard_server.alerts.queue import raise_alert
from replyguard_server.channels.notices import Notice, notices_for
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.leases import do_if_due
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import has_failed
from replyguard_server.retention.expiring import REMINDER, expiring_evidence, expiring_holds
from replyguard_server.tables.alerts import Alert, AlertKind, ChannelCheck
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.decisions import Decision
from replyguard_server.youtube.connection import connection_of

LEASE_TIMEOUT = timedelta(minutes=3)
EVERY = timedelta(minutes=5)
ALERTS_KEPT = timedelta(days=30)


def monitor_due() -> bool:
    _withdraw_mended()
    return do_if_due("monitor", LEASE_TIMEOUT, _channel_to_check, _check)


def _withdraw_mended() -> None:
    """An alert may wait a quarter of an hour for its turn, and its notice may be gone by then."""
    waiting = select(Alert.id, Alert.channel_id, Alert.key).where(
        Alert.waiting, Alert.kind.in_([AlertKind.STOPPED, AlertKind.EXPIRY])
    )
    for id, channel_id, key in db.session.execute(waiting).all():
        if key.partition(":")[0] not in {notice.topic for notice in notices_for(channel_id)}:
            with transaction():
                db.session.execute(delete(Alert).filter_by(id=id))


def _channel_to_check() -> int | None:
    due = ChannelCheck.checked_at.is_(None) | (ChannelCheck.checked_at <= now() - EVERY)
    query = select(Channel.id).outerjoin(ChannelCheck).where(Channel.youtube_id.is_not(None), due)
    return db.session.scalar(query.order_by(ChannelCheck.checked_at.nulls_first()).limit(1))


@transaction()
def _check(channel_id: int) -> None:
    evidence, holds = (
        db.session.scalars(select(func.count()).select_from(query.subquery())).one()
        for query in (expiring_evidence(channel_id), expiring_holds(channel_id))
    )
    if not lock_channel(channel_id):
        return
    check = db.session.get(ChannelCheck, channel_id, populate_existing=True) or ChannelCheck(
        channel_id=channel_id
    )
    check.checked_at, check.expiring_evidence, check.expiring_holds = now(), evidence, holds
    db.session.add(check)
    db.session.flush()

    notices = notices_for(channel_id)
    silent = any(notice.stops_checking for notice in notices)
    check.silent_since = (check.silent_since or check.checked_at) if silent else None
    for notice in notices:
        if occasion := _occasion(notice, check):
            kind = AlertKind.STOPPED if notice.level == "danger" else AlertKind.EXPIRY
            page = "connection" if notice.page == "connection" else "status"
            raise_alert(channel_id, kind, f"{notice.topic}:{occasion}", notice.text, page)
    raise_digest_if_due(channel_id)
    db.session.execute(
        delete(Alert).where(Alert.channel_id == channel_id, Alert.created_at < now() - ALERTS_KEPT)
    )


def _occasion(notice: Notice, check: ChannelCheck) -> object:
    """The notice is sent as an alert again only when this value changes, and not at all without one."""
    match notice.topic:
        case "connection":
            connection = connection_of(check.channel_id)
            return connection and connection.died_at
        case "failures":
            return _mark_new_failures(check.channel_id) and now()
        case "evidence" | "holds":
            return now().toordinal() // REMINDER.days
        case _:
            return check.stopped and check.silent_since


def _mark_new_failures(channel_id: int) -> bool:
    new = update(Decision).where(has_failed(channel_id), ~Decision.alerted).values(alerted=True)
    return bool(db.session.connection().execute(new).rowcount)
