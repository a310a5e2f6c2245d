"""YouTube's failures, sorted by what can be done about them. No message holds the key or a token."""

from datetime import datetime

import orjson

from replyguard_detector.errors import ReplyguardError


class YouTubeError(ReplyguardError):
    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class PassingError(YouTubeError):
    """Worth another try after a while."""


class UnreachableError(PassingError):
    """No answer came from YouTube."""


class QuotaError(YouTubeError):
    def __init__(self, resumes_at: datetime, reserve: int = 0) -> None:
        cause = "The YouTube quota for today is used up."
        if reserve:
            cause = (
                "Reading has used up its share of today's YouTube quota, "
                f"and the other {reserve:,} units are kept for holds and rejections."
            )
        super().__init__(
            f"{cause} The quota returns at midnight Pacific time; "
            "if Google has granted you more, set REPLYGUARD_YOUTUBE_DAILY_QUOTA.",
            "quotaExceeded",
        )
        self.resumes_at = resumes_at


class SetupError(YouTubeError):
    """The API key or its Google Cloud project needs mending."""


class NoKeyError(SetupError):
    def __init__(self) -> None:
        super().__init__(
            "There is no YouTube API key. Create one for the YouTube Data API v3 in Google Cloud, "
            "then set REPLYGUARD_YOUTUBE_API_KEY or enter it in the dashboard."
        )


class AuthError(YouTubeError):
    """The channel's OAuth token is of no more use."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Google no longer accepts the connection ({reason}). Connect the channel again.", reason
        )


class NotFoundError(YouTubeError):
    pass


class RefusedError(YouTubeError):
    """The same request would be refused again."""


_PASSING = {"rateLimitExceeded", "userRateLimitExceeded", "processingFailure", "invalidPageToken"}
_ACCOUNT = {
    "accountDelegationForbidden",
    "authenticatedUserAccountClosed",
    "authenticatedUserAccountSuspended",
    "insufficientPermissions",
}


def read_reasons(body: bytes) -> tuple[str, str]:
    """The classic reason of an error body and the one in its details, each empty where missing."""
    try:
        error = orjson.loads(body)["error"]
        reason, detail = (
            next((entry["reason"] for entry in error.get(key, ()) if "reason" in entry), "")
            for key in ("errors", "details")
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return "", ""
    return reason, detail


def classify(status: int, reason: str, detail: str) -> YouTubeError:
    cause = reason or f"HTTP {status}"
    if reason in ("keyInvalid", "keyExpired", "ipRefererBlocked") or detail.startswith("API_KEY_"):
        return SetupError(
            f"YouTube does not accept the API key ({detail or reason}). Check the key and its restrictions "
            "in Google Cloud, then correct REPLYGUARD_YOUTUBE_API_KEY or the key in the dashboard.",
            reason,
        )
    if reason == "accessNotConfigured":
        return SetupError(
            "The YouTube Data API v3 is not enabled for this key's project. Enable it in Google Cloud.",
            reason,
        )
    if status == 401 or reason in _ACCOUNT:
        return AuthError(cause)
    if status in (408, 429) or status >= 500 or reason in _PASSING:
        return PassingError(f"YouTube failed to answer ({cause}). Try again in a while.", reason)
    if not reason:
        return UnreachableError(
            f"The answer did not come from YouTube's API ({cause}). "
            "Check any proxy, and REPLYGUARD_YOUTUBE_API_URL if it is set."
        )
    if status == 404:
        return NotFoundError(f"YouTube no longer has it ({cause}). Check that it is still public.", reason)
    return RefusedError(
        f"YouTube refused the request ({cause}). Check the channel in YouTube Studio.", reason
    )
