"""Finds new threads in the listing of the whole channel."""

from datetime import datetime
from statistics import median_high

from replyguard_server.clock import now
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.budget import budget_of
from replyguard_server.scanning.handlers.threads import sync_threads
from replyguard_server.scanning.handlers.videos import learn_videos
from replyguard_server.scanning.tasks import queue
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube.resources import RemoteThread


def _sync_until(turn: Turn, threads: list[RemoteThread], watermark: datetime | None) -> bool:
    """Store the page, and say whether it reaches back past the watermark."""
    new = sync_threads(turn, threads, learn_videos(turn, [thread.video_id for thread in threads]))
    if watermark is None or len(threads) < 2:
        return False
    # The middle of the page decides, so that a pinned comment cannot, and half a page is overlap.
    middle = median_high(thread.top.published_at for thread in threads)
    return middle < watermark or (middle == watermark and new <= len(threads) / 2)


def poll(turn: Turn, task: SyncTask) -> datetime | None:
    """Read the newest page. Whatever more has gathered is left to another task, behind the next poll."""
    channel = turn.stored
    first, watermark = channel.polled_at is None, channel.newest_at
    turn.urgency = Urgency.BACKGROUND if first else Urgency.CHANGES
    page = paging.ask(lambda token: turn.channel_threads(turn.youtube_id, token), None, watermark is not None)
    reached = _sync_until(turn, page.items, watermark)
    if page.token and not (reached or first):
        until = watermark and watermark.isoformat()
        queue(turn.channel_id, Purpose.CATCH_UP, now().isoformat(), until=until, cursor={"token": page.token})
    newest = max((thread.top.published_at for thread in page.items), default=watermark)
    turn.change(polled_at=now(), newest_at=newest and min(newest, now()))
    return now() + max(pace.poll_interval(channel), budget_of(channel.id).shortest_poll)


def catch_up(turn: Turn, task: SyncTask) -> datetime | None:
    page = paging.next_page(task, lambda token: turn.channel_threads(turn.youtube_id, token))
    until = task.state["until"]
    reached = _sync_until(turn, page.items, until and datetime.fromisoformat(until))
    return None if reached or page.last else now()
