"""Finds new threads in the listing of the whole channel."""

from datetime import datetime
from statistics import median_high

from replyguard_server.clock import now
from replyguard_server.scanning import pace, paging
from replyguard_server.scanning.budget import budget_of
from replyguard_server.scanning.errands import queue
from replyguard_server.scanning.step import Step
from replyguard_server.scanning.threads import absorb
from replyguard_server.scanning.videos import learn_videos
from replyguard_server.tables.errands import Errand, Purpose, Urgency
from replyguard_server.youtube.resources import RemoteThread


def _absorb_until(step: Step, threads: list[RemoteThread], watermark: datetime | None) -> bool:
    """Store the page, and say whether it reaches back past the watermark."""
    new = absorb(step, threads, learn_videos(step, [thread.video_id for thread in threads]))
    if watermark is None or len(threads) < 2:
        return False
    # The middle of the page decides, so that a pinned comment cannot, and half a page is overlap.
    middle = median_high(thread.top.published_at for thread in threads)
    return middle < watermark or (middle == watermark and new <= len(threads) / 2)


def poll(step: Step, errand: Errand) -> datetime | None:
    """Read the newest page. Whatever more has gathered is left to another errand, behind the next poll."""
    channel = step.stored
    first, watermark = channel.polled_at is None, channel.newest_at
    step.urgency = Urgency.BACKGROUND if first else Urgency.CHANGES
    page = paging.ask(lambda token: step.channel_threads(step.youtube_id, token), None, watermark is not None)
    reached = _absorb_until(step, page.items, watermark)
    if page.token and not (reached or first):
        until = watermark and watermark.isoformat()
        queue(step.channel_id, Purpose.CATCH_UP, now().isoformat(), until=until, cursor={"token": page.token})
    newest = max((thread.top.published_at for thread in page.items), default=watermark)
    step.change(polled_at=now(), newest_at=newest and min(newest, now()))
    return now() + max(pace.poll_interval(channel), budget_of(channel.id).shortest_poll)


def catch_up(step: Step, errand: Errand) -> datetime | None:
    leaf = paging.turn(errand, lambda token: step.channel_threads(step.youtube_id, token))
    until = errand.state["until"]
    reached = _absorb_until(step, leaf.items, until and datetime.fromisoformat(until))
    return None if reached or leaf.last else now()
