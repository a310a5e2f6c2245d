"""Asks for comments by id: to refresh them, and before believing that they are gone."""

from collections.abc import Sequence
from datetime import datetime
from zlib import crc32

from sqlalchemy import ColumnElement, Index, select

from replyguard_server.database import db
from replyguard_server.review.planning import using
from replyguard_server.scanning import expiry
from replyguard_server.scanning.errands import queue
from replyguard_server.scanning.step import Step
from replyguard_server.scanning.storing import move, store
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.errands import Errand, Purpose
from replyguard_server.youtube.client import MAX_IDS
from replyguard_server.youtube.errors import NotFoundError, PassingError, RefusedError

FAILURES_BEFORE_SPLITTING = 3


def queue_checks(step: Step, ids: Sequence[int], video_id: int | None = None, held: bool = False) -> None:
    """`held` says that the held listing lacks these comments, so that a missing one is gone."""
    for start in range(0, len(ids), MAX_IDS):
        batch = list(ids[start : start + MAX_IDS])
        subject = f"{batch[0]}-{crc32(str(batch).encode())}"
        queue(
            step.channel_id,
            Purpose.CHECK,
            subject,
            urgency=step.urgency,
            video_id=video_id,
            ids=batch,
            held=held,
        )


def suspect(step: Step, video_id: int | None, index: Index, *which: ColumnElement[bool]) -> None:
    """Check the published comments that a listing should have held and did not."""
    unseen = using(index, select(StoredComment.id)).filter_by(visibility=Visibility.PUBLISHED).where(*which)
    queue_checks(step, db.session.scalars(unseen).all(), video_id)


def check(step: Step, errand: Errand) -> datetime | None:
    ids = errand.state["ids"]
    if errand.failures >= expiry.FAILURES_BEFORE_GIVING_UP:
        step.lock()
        expiry.remove_overdue(StoredComment.id.in_(ids))
        return None
    columns = select(StoredComment.youtube_id, StoredComment.id).where(StoredComment.id.in_(ids))
    missing = dict(db.session.execute(columns).all())
    try:
        found = step.comments(missing) if missing else []
    except (NotFoundError, RefusedError, PassingError) as error:
        stubborn = error.reason == "processingFailure" and errand.failures >= FAILURES_BEFORE_SPLITTING
        if isinstance(error, PassingError) and not stubborn:
            raise
        step.lock()
        if len(ids) > 1:
            for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                queue_checks(step, half, errand.video_id, errand.state["held"])
            return None
        if not isinstance(error, NotFoundError):
            raise
        found = []
    store(step, [(comment, None) for comment in found if missing.pop(comment.id, None)])
    if missing:
        source = Visibility.HELD if errand.state["held"] else Visibility.PUBLISHED
        move(list(missing.values()), source, Visibility.DELETED)
        replies = StoredComment.thread_id.in_(missing) & (StoredComment.youtube_id != StoredComment.thread_id)
        suspect(step, errand.video_id, ALL_BY_THREAD, StoredComment.channel_id == step.channel_id, replies)
    return None
