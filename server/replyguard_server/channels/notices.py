"""What a channel's people should know now, for the banner of its pages."""

from typing import Literal, NamedTuple

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.delivery import count_decisions, has_failed
from replyguard_server.tables.alerts import ChannelCheck
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import RECONNECT, connection_of


class Notice(NamedTuple):
    topic: Literal["connection", "failures", "scanning", "evidence", "holds"]
    level: Literal["warning", "danger"]
    text: str

    @property
    def page(self) -> str:
        return "connection" if self.topic == "connection" else "status"


def notices_for(channel_id: int) -> list[Notice]:
    notices = []
    connection = connection_of(channel_id)
    if connection and connection.died_at:
        notices.append(Notice("connection", "danger", RECONNECT))
    if failed := count_decisions(has_failed(channel_id)):
        notices.append(
            Notice("failures", "danger", f"{counted(failed, 'decision')} did not take effect on YouTube.")
        )
    check = db.session.get(ChannelCheck, channel_id, populate_existing=True)
    if check and check.stopped:
        notices.append(
            Notice("scanning", "danger", "Scanning has stopped, so new comments are not being checked.")
        )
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
