"""Template filters that present a stored comment."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from replyguard_detector.verdict import DEFAULT_SENSITIVITY, THRESHOLDS, Kind, Target
from replyguard_server.review.languages import language_name
from replyguard_server.rules.flagging import FlagReason
from replyguard_server.rules.spam import SPAM_LABELS
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comments import Action, Flag, StoredComment
from replyguard_server.tables.decisions import FINAL_ACTIONS

# Imported files may name their videos in any way.
YOUTUBE_VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)
KIND_LABELS = {
    Kind.THREAT: "Threat",
    Kind.IDENTITY_ATTACK: "Identity attack",
    Kind.SEXUAL: "Sexual",
    Kind.INSULT: "Insult",
}
# Most abuse is aimed at a participant, so only the other targets are named.
TARGET_LABELS = {
    Target.OUTSIDER: "Aimed at someone talked about",
    Target.GROUP: "Aimed at a group",
}


def marked(comment: StoredComment) -> Markup:
    """The text, with the words that drove the verdict in <mark>."""
    text, parts, position = comment.text or "", [], 0
    for start, end in sorted(comment.spans or []):
        if end > (start := max(start, position)):
            parts.append(Markup("{}<mark>{}</mark>").format(text[position:start], text[start:end]))
            position = end
    return Markup().join([*parts, text[position:]])


def should_blur(comment: StoredComment) -> bool:
    """Blur all that may be abusive, including unchecked comments and a trusted author's insults."""
    is_removed = comment.action in (Action.HOLD, *FINAL_ACTIONS)
    if comment.flag is not Flag.SPAM and (comment.flag is not Flag.CLEAN or is_removed):
        return True
    return (comment.own_score or 0) >= THRESHOLDS[DEFAULT_SENSITIVITY]


def percent(score: float) -> str:
    return f"{int(score * 100 + 0.5)}%"


def flag_explanation(comment: StoredComment) -> str | None:
    """Why the comment is, or is not, flagged."""
    if comment.flag_reason:
        return FlagReason(comment.flag_reason).label
    if comment.flag is Flag.ABUSIVE:
        return TARGET_LABELS.get(comment.target) if comment.target else None
    if comment.flag is Flag.REVIEW:
        context = "its thread" if comment.parent_id else "the replies"
        return (
            f"Borderline, shown because of {context}: its own words score {percent(comment.own_score or 0)}"
        )
    if comment.flag in (Flag.CLEAN, Flag.SPAM):
        return None
    if comment.unchecked is None:
        return "Waiting to be checked"
    reason, _, detail = comment.unchecked.partition(":")
    if reason == "language":
        return f"Not checked: in a language that the detector does not read ({language_name(detail)})"
    return f"Not checked: {comment.unchecked}"


def watch_url(video: Video | None, comment_id: str | None = None) -> str | None:
    if video is None or not YOUTUBE_VIDEO_ID.fullmatch(video.youtube_id):
        return None
    linked_comment = {"lc": comment_id} if comment_id else {}
    return f"https://www.youtube.com/watch?{urlencode({'v': video.youtube_id} | linked_comment)}"


FILTERS: dict[str, Callable[..., Any]] = {
    "flag_explanation": flag_explanation,
    "kind_label": KIND_LABELS.get,
    "language_name": language_name,
    "marked": marked,
    "should_blur": should_blur,
    "spam_label": SPAM_LABELS.get,
    "percent": percent,
    "watch_url": watch_url,
}
