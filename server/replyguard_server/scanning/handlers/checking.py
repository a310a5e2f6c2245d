"""Asks for comments by id: to refresh them, and before believing that they are gone."""

from collections.abc import Sequence
from datetime import datetime
from zlib import crc32

from sqlalchemy import ColumnElement, Index, select

from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.retention import expiry
from replyguard_server.scanning.storing import move, store
from replyguard_server.scanning.tasks import queue
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.client import MAX_IDS
from replyguard_server.youtube.errors import NotFoundError, PassingError, RefusedError

FAILURES_BEFORE_SPLITTING = 3


def queue_checks(turn: Turn, ids: Sequence[int], video_id: int | None = None, held: bool = False) -> None:
    """`held` says that the held listing lacks these comments, so that a missing one is gone."""
    for start in range(0, len(ids), MAX_IDS):
        batch = list(ids[start : start + MAX_IDS])
        subject = f"{batch[0]}-{crc32(str(batch).encode())}"
        queue(
            turn.channel_id,
            Purpose.CHECK,
            subject,
            urgency=turn.urgency,
            video_id=video_id,
            ids=batch,
            held=held,
        )


def check_unlisted(turn: Turn, video_id: int | None, index: Index, *which: ColumnElement[bool]) -> None:
    """Check the published comments that a listing should have held and did not."""
    unseen = using(index, select(StoredComment.id)).filter_by(visibility=Visibility.PUBLISHED).where(*which)
    queue_checks(turn, db.session.scalars(unseen).all(), video_id)


def check(turn: Turn, task: SyncTask) -> datetime | None:
    ids = task.state["ids"]
    if task.failures >= expiry.FAILURES_BEFORE_GIVING_UP:
        turn.lock()
        expiry.remove_overdue(StoredComment.id.in_(ids))
        return None
    columns = select(StoredComment.youtube_id, StoredComment.id).where(StoredComment.id.in_(ids))
    missing = dict(db.session.execute(columns).all())
    try:
        found = turn.comments(missing) if missing else []
    except (NotFoundError, RefusedError, PassingError) as error:
        stubborn = error.reason == "processingFailure" and task.failures >= FAILURES_BEFORE_SPLITTING
        if isinstance(error, PassingError) and not stubborn:
            raise
        turn.lock()
        if len(ids) > 1:
            for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                queue_checks(turn, half, task.video_id, task.state["held"])
            return None
        if not isinstance(error, NotFoundError):
            raise
        found = []
    store(turn, [(comment, None) for comment in found if missing.pop(comment.id, None)])
    if missing:
        source = Visibility.HELD if task.state["held"] else Visibility.PUBLISHED
        move(list(missing.values()), source, Visibility.DELETED)
        replies = StoredComment.thread_id.in_(missing) & (StoredComment.youtube_id != StoredComment.thread_id)
        check_unlisted(
            turn, task.video_id, ALL_BY_THREAD, StoredComment.channel_id == turn.channel_id, replies
        )
    return None
