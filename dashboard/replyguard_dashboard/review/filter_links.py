"""The queue's tabs and choices, and the chips that show and remove the filters in force."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from flask import request, url_for

from replyguard_dashboard.shared.comment_text import KIND_LABELS
from replyguard_server.review.authors import name_of
from replyguard_server.review.filters import CommentFilter, Sort, Tab
from replyguard_server.review.languages import language_name, languages_of
from replyguard_server.review.videos import find_video
from replyguard_server.tables.channels import Channel

QUEUE_DAYS = 7
PERIODS = {1: "Today", 7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 0: "All time"}
TAB_LABELS = {
    Tab.REVIEW: "To review",
    Tab.SPAM: "Spam",
    Tab.HELD: "Held",
    Tab.SET_ASIDE: "Set aside",
    Tab.DECIDED: "Decided",
    Tab.UNCHECKED: "Unchecked",
    Tab.ABUSIVE: "Abusive",
    Tab.ALL: "All",
}
SORT_LABELS = {
    Sort.WORST: "Worst first",
    Sort.NEWEST: "Newest first",
    Sort.OLDEST: "Oldest first",
    Sort.LIKES: "Most liked",
}


def default_days(channel: Channel) -> int:
    """Only To review opens on a period, and only when no dates are asked for."""
    has_dates = any(request.args.get(name) for name in ("since", "until", "first_at", "last_at"))
    is_queue = (request.args.get("tab") or Tab.REVIEW) == Tab.REVIEW
    return QUEUE_DAYS if is_queue and not (has_dates or channel.imported) else 0


def queue_url(wanted: CommentFilter, **changes: Any) -> str:
    return url_for("review.queue", **wanted.as_query(**changes))


def tab_filters(channel: Channel, wanted: CommentFilter) -> dict[Tab, CommentFilter]:
    """What each tab would list, in the same period."""
    tabs = {tab: wanted.changed(tab=tab, copies=None, campaign=None) for tab in Tab}
    if channel.imported:
        del tabs[Tab.HELD]
    elif wanted.days == QUEUE_DAYS:
        # The usual period must not hide the old holds, which are the ones about to expire.
        tabs[Tab.HELD] = tabs[Tab.HELD].changed(days=0)
    return tabs


def language_choices(channel: Channel, wanted: CommentFilter) -> list[tuple[str, str]]:
    codes = {*languages_of(channel.id), wanted.language}
    return sorted(((code, language_name(code)) for code in codes if code), key=itemgetter(1))


def chips(channel: Channel, wanted: CommentFilter) -> Iterator[tuple[str, str]]:
    """Each filter's label, and the address without it."""
    if wanted.days:
        yield PERIODS.get(wanted.days, f"Last {wanted.days} days"), queue_url(wanted, days=0)
    video = find_video(channel.id, wanted.video) if wanted.video else None
    labels = {
        "since": wanted.since and f"From {wanted.since:%d %b %Y}",
        "until": wanted.until and f"To {wanted.until:%d %b %Y}",
        "first_at": wanted.first_at and f"From {wanted.first_at.astimezone(wanted.zone):%d %b %Y, %H:%M}",
        "last_at": wanted.last_at and f"To {wanted.last_at.astimezone(wanted.zone):%d %b %Y, %H:%M}",
        "topic": wanted.topic and wanted.topic.capitalize(),
        "language": wanted.language and language_name(wanted.language),
        "kind": wanted.kind and KIND_LABELS[wanted.kind],
        "video": (video and video.title) or "One video",
        "author": wanted.author and (name_of(channel.id, wanted.author) or wanted.author),
        "thread": "One thread",
        "copies": "Copies of one text",
        "campaign": "One campaign",
        "min_score": f"Score from {wanted.min_score}%",
        "max_score": f"Score up to {wanted.max_score}%",
    }
    for name, label in labels.items():
        if getattr(wanted, name) is not None:
            yield str(label), queue_url(wanted, **{name: None})
