"""Pages through one video's threads, newest first: to its end, or until its count is accounted for."""

from datetime import UTC, datetime
from typing import Any

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning import paging
from replyguard_server.scanning.checking import suspect
from replyguard_server.scanning.counting import visible_count
from replyguard_server.scanning.step import Step
from replyguard_server.scanning.threads import absorb
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.errands import Errand
from replyguard_server.youtube.errors import NotFoundError, RefusedError

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def _surplus(video: Video, state: dict[str, Any]) -> int:
    """By how much the count, as it stood when this reading began, exceeds what is stored."""
    if state["count"] is None:
        return 0
    count: int = state["count"]
    return count - visible_count([video.id], datetime.fromisoformat(state["counted_at"]))[video.id]


def _finish(video: Video, state: dict[str, Any]) -> None:
    if not state.get("doubtful"):
        video.count_surplus = _surplus(video, state)
    video.read_at = now()


def read_video(step: Step, errand: Errand) -> datetime | None:
    """In the state, `whole` asks for every page, `deep` for every reply too, and `more` for one page."""
    video, state = db.session.get_one(Video, errand.video_id, populate_existing=True), errand.state
    # The replies and checks that the last page called for have run in between.
    if state.get("ended"):
        step.lock()
        _finish(video, state)
        return None
    if not paging.is_under_way(errand):
        state |= {"count": video.comment_count, "counted_at": (video.counted_at or now()).isoformat()}
    whole = state.get("whole") or state.get("deep") or state["count"] is None or video.read_at is None
    if not (whole or state.get("more")) and _surplus(video, state) == video.count_surplus:
        return None

    try:
        leaf = paging.turn(
            errand, lambda token: step.video_threads(video.youtube_id, token), state["count"] != 0
        )
    except (NotFoundError, RefusedError):
        step.lock()
        video.closed = True
        _finish(video, state)
        return None
    video.closed = False
    active_since = LONG_AGO if state.get("deep") else video.read_at if state.get("whole") else None
    new = absorb(step, leaf.items, {thread.video_id: video.id for thread in leaf.items}, active_since)
    # New threads that a lagging count does not show yet may go on over the page.
    state["more"] = new > len(leaf.items) / 2
    if leaf.last:
        unseen = (StoredComment.youtube_id == StoredComment.thread_id) & (
            StoredComment.refreshed_at < leaf.started_at
        )
        suspect(step, video.id, StoredComment.video_id == video.id, unseen)
        state |= {"ended": True, "doubtful": leaf.doubtful}
    return now()
