"""What a channel's people should know now. It is worked out on request, so it ends with its cause."""

from datetime import timedelta
from typing import Literal, NamedTuple

from replyguard_server import health
from replyguard_server.alerts.settings import settings_of
from replyguard_server.channels.setup import has_key
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.delivery import count_decisions, has_failed, is_unconfirmed
from replyguard_server.scanning.status import status_of
from replyguard_server.tables.alerts import ChannelCheck
from replyguard_server.tables.channels import Channel
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import RECONNECT, is_dead

# The quietest channel is polled more often than this.
SILENCE = timedelta(hours=1)
STARTING = timedelta(minutes=1)
STOPPED = "Scanning has stopped, so new comments are not being checked."
STALLED = (
    "The background worker has stalled, so comments may not be checked, nor decisions sent. "
    "Restart Replyguard, and look for errors in its log."
)


class Notice(NamedTuple):
    topic: Literal[
        "disk", "worker", "scanning", "connection", "failures", "evidence", "holds", "alerts", "restored"
    ]
    level: Literal["warning", "danger"]
    text: str
    # The page with the remedy.
    page: Literal["status", "connection", "key", "alerts", "restored"] = "status"
    # While it stands, an empty list proves nothing.
    stops_checking: bool = False


def banner_for(channel: Channel) -> list[Notice]:
    """The notices of `notices_for`, and those that no alert can or need tell."""
    if channel.imported:
        return _installation()
    notices = notices_for(channel.id)
    if not channel.watched:
        state = "Scanning is paused" if channel.watched_since else "This channel is not watched"
        text = f"{state}, so new comments are not being checked."
        notices.insert(0, Notice("scanning", "warning", text, stops_checking=True))
    elif health.worker_state() == "not started":
        text = "The background worker has not run yet. Nothing is scanned or sent until it does."
        notices.insert(0, Notice("worker", "warning", text, stops_checking=True))
    if failed := settings_of(channel.id).failed_services:
        notices.append(Notice("alerts", "warning", f"The last alert did not reach {failed}.", "alerts"))
    if restored := count_decisions(is_unconfirmed(channel.id)):
        text = f"{counted(restored, 'rejection')} from the restored backup will not be sent until confirmed."
        notices.append(Notice("restored", "warning", text, "restored"))
    return notices


def notices_for(channel_id: int) -> list[Notice]:
    """The notices that are also sent as alerts."""
    channel = db.session.get_one(Channel, channel_id, populate_existing=True)
    notices = _installation()
    if is_dead(channel_id):
        stops = channel.watched and not has_key()
        text = f"{STOPPED} {RECONNECT}" if stops else RECONNECT
        notices.append(Notice("connection", "danger", text, "connection", stops))
    if channel.watched and not any(notice.stops_checking for notice in notices):
        notices += _scanning(channel)
    if failed := count_decisions(has_failed(channel_id)):
        text = f"{counted(failed, 'decision')} did not take effect on YouTube."
        notices.append(Notice("failures", "danger", text))
    return notices + _expiry(channel_id)


def _installation() -> list[Notice]:
    if problem := health.disk_problem():
        return [Notice("disk", "danger", problem, stops_checking=True)]
    if health.worker_state() == "stalled":
        return [Notice("worker", "danger", STALLED, stops_checking=True)]
    return []


def _scanning(channel: Channel) -> list[Notice]:
    status = status_of(channel)
    # A scan that has just come due, as after a pause, is about to end the silence.
    starting = status.due_since is not None and now() - status.due_since < STARTING
    silent = now() - (status.last_scan_at or channel.created_at) > SILENCE and not starting
    if not (status.problem or silent):
        return []
    cause = status.problem or "The last scan was over an hour ago."
    return [
        Notice("scanning", "danger", f"{STOPPED} {cause}", "key" if channel.setup_problem else "status", True)
    ]


def _expiry(channel_id: int) -> list[Notice]:
    check = db.session.get(ChannelCheck, channel_id, populate_existing=True)
    notices: list[Notice] = []
    if check is None or (check.expiry_hidden_until and now() < check.expiry_hidden_until):
        return notices
    if check.expiring_evidence:
        text = (
            f"The text of {counted(check.expiring_evidence, 'removed or edited comment')} will be erased "
            "within a week, under YouTube's 30-day rule. Save an evidence report if you may need it."
        )
        notices.append(Notice("evidence", "warning", text))
    if check.expiring_holds:
        text = (
            f"YouTube may drop {counted(check.expiring_holds, 'held comment')} within a week, "
            "about 60 days after the hold. Publish any that you want to keep."
        )
        notices.append(Notice("holds", "warning", text))
    return notices
