"""What follows when comments are flagged: automatic holds, alerts and the search for pile-ons."""

from collections.abc import Collection

from replyguard_detector.verdict import Kind
from replyguard_server.alerts.queue import abuse_page, raise_alert
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.edits import prioritize_threats
from replyguard_server.pile_ons.requests import request_search
from replyguard_server.rules.holds import hold_by_rules
from replyguard_server.rules.scored import SCORED, Scored, read_scored
from replyguard_server.tables.alerts import AlertKind
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comments import GONE, THREAT_PRIORITY, Action, Flag, StoredComment


@transaction()
def on_scored(channel_id: int, comment_ids: Collection[int], live: bool) -> None:
    """Part of the transaction that flags the comments, so that no hold or alert is lost or doubled.

    `live` is for text that has just been written. A backfill or a re-scoring holds nothing and alerts no one.
    """
    channel = db.session.get_one(Channel, channel_id)
    if channel.imported or not comment_ids:
        return
    comments = read_scored(SCORED.where(StoredComment.id.in_(comment_ids)))
    abusive = [comment for comment in comments if comment.flag is Flag.ABUSIVE]
    request_search((comment.video_id for comment in abusive), live)
    if live:
        prioritize_threats([comment.id for comment in comments if comment.priority >= THREAT_PRIORITY])
        hold_by_rules(channel, comments)
        for comment in abusive:
            if (
                comment.priority >= THREAT_PRIORITY
                and comment.action is not Action.KEEP
                and comment.visibility not in GONE
            ):
                _alert_of_threat(channel, comment)


def _alert_of_threat(channel: Channel, comment: Scored) -> None:
    video = db.session.get(Video, comment.video_id) if comment.video_id else None
    place = f" under “{video.title}”" if video and video.title else ""
    key = f"threat:{comment.id}:{comment.text_hash}"
    page = abuse_page(kind=Kind.THREAT, video=comment.video_id)
    raise_alert(channel.id, AlertKind.THREAT, key, f"A likely threat was posted{place}.", page, comment.id)
