"""What a list may say when it is empty or has been worked through."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from replyguard_detector.verdict import Kind
from replyguard_server.channels.notices import banner_for
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.review.selection import Count, Selection
from replyguard_server.rules.categories import Treatment
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.spam import is_scored_without_spam
from replyguard_server.scanning.status import status_of
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment, Visibility
from replyguard_server.tables.rules import Category

FILLED_BY_SCANS = (Tab.REVIEW, Tab.SPAM, Tab.UNCHECKED, Tab.ABUSIVE, Tab.ALL)
HELD_THREATS = CommentFilter(tab=Tab.HELD, kind=Kind.THREAT)


class HeldThreats(NamedTuple):
    total: Count
    # Their holds are waiting to be sent, or have failed.
    still_public: Count


@dataclass
class Ending:
    wanted: CommentFilter
    # Unless it is "complete", comments may be missing from the list.
    state: Literal["stopped", "reading", "complete"]
    has_unread_parts: bool
    # Why the Spam tab would be empty whatever is posted.
    spam_gap: Literal["ignored", "no model"] | None
    # What the list leaves out, and the reader may be looking for.
    older: Count
    older_threats: Count
    spam: Count
    set_aside: Count
    unchecked: Count
    held_threats: HeldThreats | None


def ending_of(channel: Channel, selection: Selection) -> Ending:
    wanted, status = selection.wanted, status_of(channel)
    state: Literal["stopped", "reading", "complete"] = "complete"
    if wanted.tab in FILLED_BY_SCANS:
        if any(notice.stops_checking for notice in banner_for(channel)):
            state = "stopped"
        elif status.unscored or (channel.watched and (status.backfilling or status.catching_up)):
            state = "reading"
    is_queue = wanted.tab is Tab.REVIEW and not wanted.is_narrowed
    return Ending(
        wanted,
        state,
        has_unread_parts=wanted.tab in FILLED_BY_SCANS and bool(status.failing_parts),
        spam_gap=_spam_gap(channel) if wanted.tab is Tab.SPAM else None,
        older=_older(selection),
        older_threats=_older(selection.changed(kind=Kind.THREAT)) if is_queue else Count(),
        spam=selection.changed(tab=Tab.SPAM).count() if is_queue else Count(),
        set_aside=selection.changed(tab=Tab.SET_ASIDE).count() if is_queue else Count(),
        unchecked=selection.changed(tab=Tab.UNCHECKED).count() if is_queue else Count(),
        held_threats=held_threats(channel) if is_queue else None,
    )


def _spam_gap(channel: Channel) -> Literal["ignored", "no model"] | None:
    if rules_for(channel.id).treatment(Category.SPAM) is Treatment.IGNORE:
        return "ignored"
    return "no model" if is_scored_without_spam(channel.id) else None


def _older(selection: Selection) -> Count:
    start = selection.wanted.start
    if not (start and selection.wanted.days):
        return Count()
    return selection.changed(days=0).count(StoredComment.published_at < start)


def held_threats(channel: Channel) -> HeldThreats | None:
    held = Selection(channel.id, HELD_THREATS)
    total = held.count()
    return HeldThreats(total, held.count(StoredComment.visibility == Visibility.PUBLISHED)) if total else None
