"""Asks for comments by id: to refresh them, and before believing that they are gone."""

from collections.abc import Sequence
from zlib import crc32

from sqlalchemy import ColumnElement, Index, select

from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.retention import expiry
from replyguard_server.scanning.state import CheckState
from replyguard_server.scanning.storing import move, store
from replyguard_server.scanning.tasks import finish, queue
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.sync_tasks import Purpose, SyncTask
from replyguard_server.youtube.client import MAX_IDS
from replyguard_server.youtube.errors import NotFoundError, PassingError, RefusedError

FAILURES_BEFORE_SPLITTING = 3


def queue_checks(turn: Turn, ids: Sequence[int], video_id: int | None = None, held: bool = False) -> None:
    for start in range(0, len(ids), MAX_IDS):
        batch = list(ids[start : start + MAX_IDS])
        subject = f"{batch[0]}-{crc32(str(batch).encode())}"
        queue(
            turn.channel.id,
            Purpose.CHECK,
            subject,
            urgency=turn.urgency,
            video_id=video_id,
            state=CheckState(ids=batch, held=held),
        )


def check_unlisted(turn: Turn, video_id: int | None, index: Index, *which: ColumnElement[bool]) -> None:
    """Queue checks for the published comments that were missing from a listing."""
    unseen = using(index, select(StoredComment.id)).filter_by(visibility=Visibility.PUBLISHED).where(*which)
    queue_checks(turn, db.session.scalars(unseen).all(), video_id)


def check(turn: Turn, task: SyncTask) -> None:
    state = CheckState.model_validate(task.state)
    ids = state.ids
    if task.failures >= expiry.FAILURES_BEFORE_GIVING_UP:
        with turn.writing():
            expiry.remove_overdue(StoredComment.id.in_(ids))
            finish(task)
        return
    columns = select(StoredComment.youtube_id, StoredComment.id).where(StoredComment.id.in_(ids))
    missing = dict(db.session.execute(columns).all())
    try:
        found = turn.youtube.comments(missing) if missing else []
    except (NotFoundError, RefusedError, PassingError) as error:
        persistent = error.reason == "processingFailure" and task.failures >= FAILURES_BEFORE_SPLITTING
        if isinstance(error, PassingError) and not persistent:
            raise
        if len(ids) > 1:
            # One bad id fails the whole request, so each half is tried apart.
            with turn.writing():
                for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                    queue_checks(turn, half, task.video_id, state.held)
                finish(task)
            return
        if not isinstance(error, NotFoundError):
            raise
        found = []
    with turn.writing():
        store(turn, [(comment, None) for comment in found if missing.pop(comment.id, None)])
        if missing:
            source = Visibility.HELD if state.held else Visibility.PUBLISHED
            move(list(missing.values()), source, Visibility.DELETED)
            in_threads = (StoredComment.channel_id == turn.channel.id) & StoredComment.thread_id.in_(missing)
            is_reply = StoredComment.youtube_id != StoredComment.thread_id
            check_unlisted(turn, task.video_id, ALL_BY_THREAD, in_threads, is_reply)
        finish(task)
