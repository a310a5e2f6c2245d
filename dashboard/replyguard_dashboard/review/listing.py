"""Loads a page of comments for the templates, and reads which comments a request has selected."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from statistics import mode
from typing import Any

from flask import abort, request

from replyguard_dashboard.shared.access import current_account
from replyguard_dashboard.shared.time_zone import reader_zone
from replyguard_server.accounts.members import may_reject
from replyguard_server.database.planning import plan_for_quick_answers
from replyguard_server.decisions.delivery import latest_decisions
from replyguard_server.review import threads
from replyguard_server.review.choices import MOST_AT_ONCE, copies_by_leader
from replyguard_server.review.filters import LARGEST_ID, CommentFilter
from replyguard_server.review.paging import Page, newest_id, page_of
from replyguard_server.review.selection import Selection
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action, StoredComment
from replyguard_server.tables.decisions import Decision
from replyguard_server.youtube.connection import why_cannot_act


@dataclass
class Listing:
    wanted: CommentFilter
    page: Page
    parents: dict[str, StoredComment]
    replies: dict[str, int]
    decisions: dict[int, Decision]
    actions: list[Action]
    # Tells the comments that arrive later from those that are further down.
    newest_id: int

    @cached_property
    def usual_language(self) -> str | None:
        """Cards name only the others."""
        return mode([comment.language for comment in self.page.comments if comment.language] or [None])


def requested_selection(channel: Channel, **defaults: Any) -> Selection:
    plan_for_quick_answers()
    return Selection(channel.id, CommentFilter.from_query(request.args, reader_zone(), **defaults))


def listing_of(channel: Channel, selection: Selection, page: Page | None = None) -> Listing:
    newest = newest_id()
    page = page or page_of(selection, request.args.get("after"))
    return Listing(
        selection.wanted,
        page,
        threads.parents_of(channel.id, page.comments),
        threads.reply_counts(channel.id, page.comments),
        latest_decisions([comment.id for comment in page.comments]),
        allowed_actions(channel),
        newest,
    )


def allowed_actions(channel: Channel) -> list[Action]:
    if why_cannot_act(channel):
        return [Action.KEEP]
    return list(Action) if may_reject(channel, current_account()) else [Action.KEEP, Action.HOLD]


def requested_ids(field: str = "ids") -> list[int]:
    words = " ".join(request.values.getlist(field)).split()
    if len(words) > MOST_AT_ONCE:
        abort(400, f"Choose at most {MOST_AT_ONCE:,} comments at a time.")
    if not all(word.isdecimal() and len(word) <= 10 and int(word) <= LARGEST_ID for word in words):
        abort(400, "The list of chosen comments is damaged. Reload the page and choose them again.")
    return list(map(int, words))


def requested_comments(channel: Channel) -> tuple[list[int], dict[int, list[int]]]:
    """All selected ids, with each card in `groups` expanded to its copies, and those copies by card."""
    # A group whose card gave no size stands for all its copies.
    sizes = chain(requested_ids("sizes"), repeat(MOST_AT_ONCE))
    groups = dict(zip(requested_ids("groups"), sizes, strict=False))
    copies = copies_by_leader(requested_selection(channel), groups) if groups else {}
    return list(chain(requested_ids(), *copies.values()))[:MOST_AT_ONCE], copies
