"""Brings stored comments' flags in line with changed rules. It holds nothing and alerts no one."""

from sqlalchemy import ColumnElement, delete, func, select, update

from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.pile_ons.requests import request_search
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.scored import SCORED, read_scored
from replyguard_server.tables.comments import Flag, StoredComment
from replyguard_server.tables.rules import Reapplication

BATCH = 5000


@transaction()
def reapply(channel_id: int, which: ColumnElement[bool]) -> None:
    lock_channel(channel_id)
    rules = rules_for(channel_id)
    changes, videos = [], set()
    for comment in read_scored(SCORED.where(which)):
        assessment = comment.ruling(rules).assessment()
        if assessment != (comment.flag, comment.flag_reason, comment.priority, comment.spam_reason):
            changes.append({"id": comment.id, **assessment._asdict()})
            if Flag.ABUSIVE in (comment.flag, assessment.flag):
                videos.add(comment.video_id)
    if changes:
        db.session.execute(update(StoredComment), changes)
    request_search(videos)


@transaction()
def request_reapplication(channel_id: int) -> None:
    """Start over on the whole channel, in the background."""
    db.session.execute(delete(Reapplication).filter_by(channel_id=channel_id))
    highest = db.session.scalar(select(func.max(StoredComment.id))) or 0
    db.session.add(Reapplication(channel_id=channel_id, highest_comment_id=highest))


def is_reapplying(channel_id: int) -> bool:
    return db.session.scalar(select(Reapplication.id).filter_by(channel_id=channel_id)) is not None


@transaction()
def reapply_step(reapplication_id: int) -> None:
    reapplication = db.session.get(Reapplication, reapplication_id, populate_existing=True)
    if reapplication is None:
        return
    rest = reapplication.highest_comment_id - BATCH
    # Adding 0 keeps SQLite off the channel's indexes, with which it would read the whole channel each step.
    in_channel = StoredComment.channel_id + 0 == reapplication.channel_id
    reapply(
        reapplication.channel_id,
        in_channel & StoredComment.id.between(rest + 1, reapplication.highest_comment_id),
    )
    if rest > 0:
        db.session.execute(
            update(Reapplication).filter_by(id=reapplication_id).values(highest_comment_id=rest)
        )
    else:
        db.session.execute(delete(Reapplication).filter_by(id=reapplication_id))
