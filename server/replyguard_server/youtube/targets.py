"""Finds the channel or video that someone has pasted."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from tenacity import retry, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_exponential

from replyguard_detector.errors import ReplyguardError
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.errors import NotFoundError, PassingError
from replyguard_server.youtube.resources import RemoteChannel, RemoteVideo

VIDEO = "video"
MAX_LENGTH = 2000
EXAMPLES = "Give the address of a channel or video, an @handle, or an id."

_HOST = re.compile(r"(.+\.)?(youtube\.com|youtube-nocookie\.com|youtu\.be)")
_ID = re.compile(r"[\w-]+", re.ASCII)
_NAME = re.compile(r"@?[^\s/?#&=,:@]+")
_FOLDERS = {
    "channel": ["id"],
    "user": ["forUsername"],
    # The API cannot look up a custom address, but most have become handles.
    "c": ["forHandle", "forUsername"],
    **{folder: [VIDEO] for folder in ("shorts", "live", "embed", "v", "video", "watch")},
}
_OTHER_PAGES = {"playlist", "results", "feed", "hashtag", "post", "watch"}


def _from_address(address: str) -> tuple[list[str], str]:
    url = urlsplit(address if "://" in address else f"https://{address}")
    if not _HOST.fullmatch(url.hostname or ""):
        return [], ""
    first, second, *_ = [*(unquote(part) for part in url.path.split("/") if part), "", ""]
    if url.hostname == "youtu.be":
        return [VIDEO], first.partition("&")[0]
    if video := parse_qs(url.query).get("v"):
        return [VIDEO], video[0].partition("?")[0]
    if first in _FOLDERS:
        return _FOLDERS[first], second
    return ([] if first in _OTHER_PAGES else _FOLDERS["c"]), first


def lookups(target: str) -> list[tuple[str, str]]:
    """Ways to look the target up, likeliest first: VIDEO or a filter of channels.list, and a value."""
    text = target.strip().strip("<>\"'“”‘’\u200b\ufeff")  # noqa: RUF001
    if text.startswith("@"):
        ways, value = ["forHandle"], re.split(r"[/?]", text)[0]
    elif "/" in text:
        try:
            ways, value = _from_address(text)
        except ValueError:
            ways, value = [], ""
    elif _ID.fullmatch(text):
        ways, value = ["id"] if text.startswith("UC") and len(text) != 11 else [VIDEO, "forHandle"], text
    else:
        ways, value = ["forHandle"], text
    if value.startswith("@"):
        ways = ways and ["forHandle"]
    found = [(way, value) for way in ways if (_ID if way in (VIDEO, "id") else _NAME).fullmatch(value)]
    if not found or len(text) > MAX_LENGTH or not value.isprintable():
        raise ReplyguardError(f"{target[:100]!r} is not a YouTube channel or video. {EXAMPLES}")
    return found


@retry(
    retry=retry_if_exception_type(PassingError),
    stop=stop_after_attempt(4) | stop_after_delay(10),
    wait=wait_exponential(0.2),
    reraise=True,
)
def _look_up(youtube: YouTube, way: str, value: str) -> tuple[RemoteChannel | None, RemoteVideo | None]:
    try:
        if way != VIDEO:
            return youtube.channel(**{way: value}), None
        video = next(iter(youtube.videos([value])), None)
        return youtube.channel(id=video.channel_id) if video else None, video
    except NotFoundError:
        return None, None


def resolve(target: str) -> tuple[RemoteChannel, RemoteVideo | None]:
    """The channel that the target names, or the video and its channel."""
    ways = lookups(target)
    for way, value in ways:
        channel, video = _look_up(YouTube(), way, value)
        if channel:
            return channel, video
    what = " or ".join(sorted({VIDEO if way == VIDEO else "channel" for way, _ in ways}))
    raise ReplyguardError(
        f"YouTube has no public {what} {value!r}. Check the spelling, or paste its address."
    )
