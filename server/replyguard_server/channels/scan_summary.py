"""What is stored of a channel or video, in a few numbers."""

from collections import Counter
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, func, select

from replyguard_detector.verdict import Topic
from replyguard_server.channels.one_scan import Scan
from replyguard_server.database import db
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import Flag, StoredComment, Visibility


@dataclass
class Summary:
    videos: int
    closed_videos: int
    comments: int = 0
    replies: int = 0
    gone: int = 0
    flags: Counter[Flag] = field(default_factory=Counter)
    abusive_topics: Counter[Topic | None] = field(default_factory=Counter)


def _stored(scan: Scan) -> ColumnElement[bool]:
    return (
        StoredComment.video_id == scan.video.id if scan.video else StoredComment.channel_id == scan.channel.id
    )


def count_stored(scan: Scan) -> int:
    return db.session.scalars(select(func.count()).where(_stored(scan))).one()


def summarise(scan: Scan) -> Summary:
    which = Video.id == scan.video.id if scan.video else Video.channel_id == scan.channel.id
    closed = db.session.scalars(select(Video.closed).where(which)).all()
    summary = Summary(len(closed), sum(closed))
    is_reply = (StoredComment.youtube_id != StoredComment.thread_id).label("is_reply")
    groups = (StoredComment.flag, StoredComment.topic, StoredComment.visibility, is_reply)
    for flag, topic, visibility, reply, count in db.session.execute(
        select(*groups, func.count()).where(_stored(scan)).group_by(*groups)
    ):
        summary.comments += count
        summary.replies += count * reply
        summary.gone += count * (visibility is Visibility.DELETED)
        summary.flags[flag] += count
        summary.abusive_topics[topic] += count * (flag is Flag.ABUSIVE)
    return summary
