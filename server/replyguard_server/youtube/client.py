"""The calls that Replyguard makes to YouTube."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from google.auth.credentials import Credentials

from replyguard_server.database.encryption import WrongSecretKeyError
from replyguard_server.database.transactions import in_transaction
from replyguard_server.youtube import keys, quota
from replyguard_server.youtube.errors import NoKeyError, NotFoundError, SetupError, YouTubeError
from replyguard_server.youtube.resources import (
    Page,
    RemoteChannel,
    RemoteComment,
    RemoteThread,
    RemoteVideo,
    Resource,
    parse_channel,
    parse_comment,
    parse_count,
    parse_page,
    parse_thread,
    parse_upload,
    parse_video,
)
from replyguard_server.youtube.transport import send

MAX_IDS = 50
PAGE_SIZE = 100
MODERATION_COST = 50


@dataclass
class Tally:
    """What a client's calls have cost, and how many of them YouTube answered."""

    units: int = 0
    answered: int = 0


class YouTube:
    """Calls YouTube with a channel's OAuth credentials, or else with an API key.

    Each call is charged to the quota first, and none is retried here. A `moderating` client may spend
    the quota's reserve.
    """

    def __init__(
        self, credentials: Credentials | None = None, api_key: str | None = None, moderating: bool = False
    ) -> None:
        self.credentials = credentials
        self.moderating = moderating
        self._tally = Tally()
        self._given_key = api_key

    @cached_property
    def _key(self) -> str | None:
        try:
            return None if self.credentials else self._given_key or keys.api_key()
        except WrongSecretKeyError as error:
            raise SetupError(str(error)) from None

    def _call(self, method: str, units: int = 1, **parameters: Any) -> Resource:
        if in_transaction():
            raise RuntimeError("YouTube must not be called in a transaction, whose locks would wait for it.")
        if not (self.credentials or self._key):
            raise NoKeyError
        if units:
            quota.charge(units, self.moderating)
            self._tally.units += units
        try:
            answer = send(method, self.credentials, key=self._key, **parameters)
        except YouTubeError as error:
            if units and error.reason in ("quotaExceeded", "dailyLimitExceeded"):
                raise quota.pause() from None
            raise
        self._tally.answered += 1
        return answer

    def take_tally(self) -> Tally:
        """The calls since the tally was last taken."""
        tally, self._tally = self._tally, Tally()
        return tally

    def check(self) -> None:
        """Make the cheapest call there is, even while the quota is thought to be gone."""
        quota.resume()
        self.channel(id="UC" + "0" * 22)

    def channel(self, **selector: Any) -> RemoteChannel | None:
        """Look a channel up by one of id, forHandle, forUsername and mine."""
        body = self._call("channels.list", part="snippet", **selector)
        return next(iter(parse_page(body, parse_channel).items), None)

    def own_channel(self) -> RemoteChannel | None:
        return self.channel(mine=True)

    def uploads(self, channel_id: str, token: str | None) -> Page[str]:
        """The ids of a channel's videos, newest first."""
        try:
            body = self._call(
                "playlistItems.list",
                part="contentDetails",
                playlistId="UU" + channel_id[2:],
                maxResults=MAX_IDS,
                pageToken=token,
            )
        except NotFoundError:
            return Page([], None)
        return parse_page(body, parse_upload)

    def videos(self, ids: Collection[str]) -> list[RemoteVideo]:
        body = self._call("videos.list", part="snippet,statistics", id=",".join(ids))
        return parse_page(body, parse_video).items

    def comment_counts(self, ids: Collection[str]) -> dict[str, int | None]:
        """Counts from videos.batchGetStats, which has a quota of its own."""
        body = self._call("videos.batchGetStats", units=0, part="statistics", id=",".join(ids))
        return dict(parse_page(body, parse_count).items)

    def _threads(self, **parameters: Any) -> Page[RemoteThread]:
        body = self._call("commentThreads.list", part="snippet,replies", textFormat="plainText", **parameters)
        return parse_page(body, parse_thread)

    def channel_threads(self, channel_id: str, token: str | None) -> Page[RemoteThread]:
        return self._threads(allThreadsRelatedToChannelId=channel_id, maxResults=PAGE_SIZE, pageToken=token)

    def video_threads(self, video_id: str, token: str | None) -> Page[RemoteThread]:
        return self._threads(videoId=video_id, maxResults=PAGE_SIZE, pageToken=token)

    def held_threads(self, channel_id: str, token: str | None) -> Page[RemoteThread]:
        """Threads in which the top comment or a reply is held. Needs the owner's credentials."""
        return self._threads(
            allThreadsRelatedToChannelId=channel_id,
            moderationStatus="heldForReview",
            maxResults=PAGE_SIZE,
            pageToken=token,
        )

    def _comments(self, **parameters: Any) -> Page[RemoteComment]:
        body = self._call("comments.list", part="snippet", textFormat="plainText", **parameters)
        return parse_page(body, lambda resource: parse_comment(resource, parameters.get("parentId")))

    def replies(self, thread_id: str, token: str | None) -> Page[RemoteComment]:
        return self._comments(parentId=thread_id, maxResults=PAGE_SIZE, pageToken=token)

    def comments(self, ids: Collection[str]) -> list[RemoteComment]:
        """Those of the comments that are published. The others are held, rejected or deleted."""
        return self._comments(id=",".join(ids)).items

    def set_moderation_status(self, ids: Collection[str], status: str, ban: bool = False) -> None:
        self._call(
            "comments.setModerationStatus",
            units=MODERATION_COST,
            id=",".join(ids),
            moderationStatus=status,
            banAuthor=ban or None,
        )
