"""Pages through one video's threads, newest first: to its end, or until its count is accounted for.

In the task's state, `whole` asks for every page, `deep` for every reply too, and `more` for at least
one more page. `requested` says that a person is waiting for the result.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import func, select

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import paging
from replyguard_server.scanning.handlers.checking import check_unlisted
from replyguard_server.scanning.handlers.counting import visible_count
from replyguard_server.scanning.handlers.threads import sync_threads
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comment_indexes import ALL_BY_VIDEO
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.sync_tasks import SyncTask
from replyguard_server.youtube.errors import NotFoundError, RefusedError

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def _count_of(video: Video) -> dict[str, Any]:
    return {"count": video.comment_count, "counted_at": (video.counted_at or LONG_AGO).isoformat()}


def _surplus(video: Video, state: dict[str, Any]) -> int:
    """By how much the count, as it stood when this reading began, exceeds what is stored."""
    count: int | None = state["count"]
    if count is None:
        return 0
    return count - visible_count([video.id], datetime.fromisoformat(state["counted_at"]))[video.id]


def _retry_awaited(task: SyncTask) -> datetime | None:
    """When the next retry of this video's replies or checks is due. Until then its comments cannot add up."""
    retries = select(func.min(SyncTask.due_at)).filter_by(video_id=task.video_id, problem=None)
    return db.session.scalar(retries.where(SyncTask.id != task.id, SyncTask.due_at > now()))


def _read_on(turn: Turn, task: SyncTask, video: Video, whole: bool) -> None:
    state, next_page = task.state, paging.next_pages if whole else paging.next_page
    try:
        with turn.reading_ahead():
            page = next_page(
                task, lambda token: turn.video_threads(video.youtube_id, token), state["count"] != 0
            )
    except (NotFoundError, RefusedError):
        turn.lock()
        video.closed = state["ended"] = state["doubtful"] = True
        return
    video.closed = False
    active_since = LONG_AGO if state.get("deep") else video.read_at if state.get("whole") else None
    new = sync_threads(turn, page.items, {thread.video_id: video.id for thread in page.items}, active_since)
    # New threads that a lagging count does not show yet may go on over the page.
    state["more"] = new > len(page.items) / 2
    if page.last:
        is_top = StoredComment.youtube_id == StoredComment.thread_id
        check_unlisted(
            turn,
            video.id,
            ALL_BY_VIDEO,
            StoredComment.video_id == video.id,
            is_top,
            StoredComment.refreshed_at < page.started_at,
        )
        state |= {"ended": True, "doubtful": page.doubtful}


def read_video(turn: Turn, task: SyncTask) -> datetime | None:
    video, state = db.session.get_one(Video, task.video_id, populate_existing=True), task.state
    if not (paging.is_under_way(task) or state.get("ended")):
        state |= _count_of(video)
    countless = state["count"] is None or video.read_at is None or video.closed
    whole = state.get("whole") or state.get("deep") or countless
    if state.get("ended") or not (whole or state.get("more")):
        # The replies and checks that the last page called for have had their turn.
        if retry_at := _retry_awaited(task):
            return retry_at
        surplus = _surplus(video, state)
        if state.get("ended") or surplus == video.count_surplus:
            turn.lock()
            return _finish(video, state, surplus)
    _read_on(turn, task, video, whole)
    return now()


def _finish(video: Video, state: dict[str, Any], surplus: int) -> datetime | None:
    if state.get("ended"):
        video.read_at = now()
        # After a doubtful end the difference stays, and has the video searched again.
        if not state.get("doubtful"):
            video.count_surplus = surplus
    # A scan that resumed an older reading has yet to look for what came since.
    if state.get("requested") and state["counted_at"] != _count_of(video)["counted_at"]:
        state.clear()
        return now()
    return None
