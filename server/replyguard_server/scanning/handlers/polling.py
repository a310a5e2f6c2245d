"""Finds new threads in the listing of the whole channel."""

from datetime import datetime
from functools import partial
from statistics import median_high

from replyguard_server.clock import now
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.budget import budget_of
from replyguard_server.scanning.handlers.threads import sync_threads
from replyguard_server.scanning.handlers.videos import look_up_videos, store_videos
from replyguard_server.scanning.state import (
    CatchUpState,
    Cursor,
    TaskState,
)
from replyguard_server.scanning.tasks import finish, queue, reschedule
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency
from replyguard_server.youtube.resources import RemoteThread


def _reaches_back(threads: list[RemoteThread], new: int, watermark: datetime | None) -> bool:
    """Whether a page, of which `new` threads were new, goes back past the newest thread seen before."""
    if watermark is None or len(threads) < 2:
        return False
    # The median decides, so an old pinned comment cannot end the reading, and half a page overlaps.
    middle = median_high(thread.top.published_at for thread in threads)
    return middle < watermark or (middle == watermark and new <= len(threads) / 2)


def poll(turn: Turn, task: SyncTask) -> None:
    """Read the newest page. Further new pages go to a catch-up task, so they never delay the next poll."""
    channel = turn.channel
    first, watermark = channel.polled_at is None, channel.newest_at
    turn.urgency = Urgency.BACKGROUND if first else Urgency.CHANGES
    page = paging.ask(partial(turn.youtube.channel_threads, turn.youtube_id), None, watermark is not None)
    found = look_up_videos(turn, [thread.video_id for thread in page.items])
    with turn.writing():
        new = sync_threads(turn, page.items, store_videos(turn, found))
        if page.token and not (first or _reaches_back(page.items, new, watermark)):
            rest = CatchUpState(until=watermark, cursor=Cursor(token=page.token))
            queue(channel.id, Purpose.CATCH_UP, now().isoformat(), state=rest)
        newest = max((thread.top.published_at for thread in page.items), default=watermark)
        turn.update_channel(polled_at=now(), newest_at=newest and min(newest, now()))
        interval = max(pace.poll_interval(channel), budget_of(channel.id).shortest_poll)
        reschedule(task, TaskState(), now() + interval)


def catch_up(turn: Turn, task: SyncTask) -> None:
    state = CatchUpState.model_validate(task.state)
    page = paging.next_page(state, partial(turn.youtube.channel_threads, turn.youtube_id))
    found = look_up_videos(turn, [thread.video_id for thread in page.items])
    with turn.writing():
        new = sync_threads(turn, page.items, store_videos(turn, found))
        if page.last or _reaches_back(page.items, new, state.until):
            finish(task)
        else:
            reschedule(task, state, now())
