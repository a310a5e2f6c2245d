"""How often to look. The intervals suit the default quota, and shrink in step with a larger one."""

from datetime import datetime, timedelta
from math import ceil

from replyguard_server.clock import now
from replyguard_server.settings import current_settings
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.youtube.client import PAGE_SIZE

DEFAULT_QUOTA = 10_000
SHORTEST = timedelta(seconds=5)
YOUNG_AGE = timedelta(days=7)

HURRIED_POLL = timedelta(seconds=30)
BUSY_POLL = timedelta(seconds=115)
QUIET_POLL = timedelta(minutes=10)
# Polls slow down by one minute for every thirty without a new comment.
QUIET_RATIO = 30
HURRY_AFTER_WATCHING = timedelta(minutes=10)
HURRY_AFTER_UPLOAD = timedelta(hours=1)
HURRY_AFTER_PILE_ON = timedelta(minutes=30)

# The wait before a changed video is read: so long for each of its pages, and the longest wait.
HURRIED_SEARCH = (timedelta(seconds=20), timedelta(minutes=10))
YOUNG_SEARCH = (timedelta(seconds=90), timedelta(minutes=29, seconds=30))
OLD_SEARCH = (timedelta(minutes=30), timedelta(hours=20))


def scaled(interval: timedelta) -> timedelta:
    return max(SHORTEST, interval * min(1, DEFAULT_QUOTA / current_settings().youtube_daily_quota))


def after(interval: timedelta) -> datetime:
    return now() + scaled(interval)


def is_hurried(place: Channel | Video) -> bool:
    return place.hurried_until is not None and place.hurried_until > now()


def is_young(video: Video) -> bool:
    return is_hurried(video) or (video.published_at is not None and now() - video.published_at < YOUNG_AGE)


def pages(comments: int | None) -> int:
    return max(1, ceil((comments or 0) / PAGE_SIZE))


def poll_interval(channel: Channel) -> timedelta:
    if is_hurried(channel):
        return scaled(HURRIED_POLL)
    silence = now() - (channel.newest_at or channel.created_at)
    return scaled(min(max(silence / QUIET_RATIO, BUSY_POLL), QUIET_POLL))


def search_delay(video: Video, comments: int) -> timedelta:
    per_page, most = HURRIED_SEARCH if is_hurried(video) else YOUNG_SEARCH if is_young(video) else OLD_SEARCH
    return scaled(min(per_page * pages(comments), most))
