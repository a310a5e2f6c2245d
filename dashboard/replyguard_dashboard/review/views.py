"""The review queue, and the parts of it that its script loads."""

from typing import Any

from flask import abort, get_template_attribute, render_template, request

from replyguard_dashboard.review import filter_links
from replyguard_dashboard.review.ending import ending_of, held_threats
from replyguard_dashboard.review.listing import (
    allowed_actions,
    listing_of,
    requested_ids,
    requested_selection,
)
from replyguard_dashboard.shared.access import channel_member, current_account
from replyguard_dashboard.shared.comment_text import KIND_LABELS
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_detector.verdict import Kind, Topic
from replyguard_server.channels.notices import banner_for
from replyguard_server.decisions.delivery import latest_decisions
from replyguard_server.review.filters import LARGEST_ID, Sort, Tab
from replyguard_server.review.paging import Page, load_comments, page_of
from replyguard_server.review.selection import Count, Selection
from replyguard_server.review.threads import surroundings_of
from replyguard_server.review.videos import videos_to_pick_from
from replyguard_server.tables.channels import Channel

blueprint = feature_blueprint("review")
blueprint.add_app_template_global(filter_links.queue_url)
blueprint.add_app_template_global(filter_links.SORT_LABELS.get, "sort_label")


def _count(selection: Selection, page: Page) -> Count:
    """A filter is at its slowest when few comments match, and then the page has counted them already."""
    if page.next_cursor or page.copies or page.campaigns or request.args.get("after"):
        return selection.count()
    return Count(len(page.comments))


def _tab_counts(channel: Channel, selection: Selection, count: Count) -> dict[Tab, str]:
    """Under a filter only the open tab is counted, since each of the others would be a search of its own."""
    wanted = selection.wanted
    tabs = {} if wanted.is_narrowed else filter_links.tab_filters(channel, wanted)
    others = {tab: Selection(channel.id, its).count() for tab, its in tabs.items() if tab is not wanted.tab}
    return {tab: str(number) for tab, number in (others | {wanted.tab: count}).items()}


def _counts_now(channel: Channel, selection: Selection) -> dict[str, Any]:
    count = selection.count()
    return {
        "count": get_template_attribute("review/comment.html", "count_label")(count),
        "tabs": _tab_counts(channel, selection, count),
    }


@blueprint.get("/channels/<int:channel_id>/review")
@channel_member
def queue(channel: Channel) -> str:
    selection = requested_selection(channel, tab=Tab.REVIEW, days=filter_links.default_days(channel))
    wanted = selection.wanted
    listing = listing_of(channel, selection)
    count = _count(selection, listing.page)
    return render_template(
        "review/queue.html",
        channel=channel,
        wanted=wanted,
        listing=listing,
        count=count,
        ending=None if count else ending_of(channel, selection),
        held_threats=held_threats(channel)
        if wanted.tab in (Tab.REVIEW, Tab.HELD) and not wanted.kind
        else None,
        tabs=filter_links.tab_filters(channel, wanted),
        tab_labels=filter_links.TAB_LABELS,
        tab_counts=_tab_counts(channel, selection, count),
        languages=filter_links.language_choices(channel, wanted),
        chips=filter_links.chips(channel, wanted),
        videos=videos_to_pick_from(channel.id, wanted.video),
        periods=filter_links.PERIODS,
        topics={topic: topic.capitalize() for topic in Topic},
        kinds=KIND_LABELS,
    )


@blueprint.get("/channels/<int:channel_id>/comments")
@channel_member
def comments(channel: Channel) -> dict[str, Any]:
    listing = listing_of(channel, requested_selection(channel))
    html = get_template_attribute("review/comment.html", "cards")(listing)
    return {"html": html, "after": listing.page.next_cursor, "newest": listing.newest_id}


@blueprint.get("/channels/<int:channel_id>/comments/live")
@channel_member
def live(channel: Channel) -> dict[str, Any]:
    """The list's first and newest comments, which tell an open page what has arrived, and how it now ends."""
    selection = requested_selection(channel)
    ending = ending_of(channel, selection)
    banner = get_template_attribute("notices.html", "banner")
    return {
        **_counts_now(channel, selection),
        "first": _in_brief(page_of(selection, request.args.get("after"))),
        "newest": _in_brief(page_of(selection.changed(sort=Sort.NEWEST), None)),
        "ending": get_template_attribute("review/ending.html", "ending")(ending, "empty" in request.args),
        "notices": banner(banner_for(channel), current_account().is_owner),
    }


def _in_brief(page: Page) -> list[dict[str, Any]]:
    return [
        {"id": comment.id, "text": str(comment.text_hash or ""), "threat": Kind.THREAT in comment.kinds}
        for comment in page.comments
    ]


@blueprint.get("/channels/<int:channel_id>/comments/states")
@channel_member
def states(channel: Channel) -> dict[str, Any]:
    """The current decision controls of the given comments, and the current counts."""
    counts = _counts_now(channel, requested_selection(channel))
    ids = requested_ids()
    decisions, actions = latest_decisions(ids), allowed_actions(channel)
    controls = get_template_attribute("review/comment.html", "controls")
    return {
        **counts,
        "controls": {
            comment.id: controls(comment, decisions.get(comment.id), actions)
            for comment in load_comments(channel.id, ids)
        },
    }


@blueprint.get(f"/channels/<int:channel_id>/comments/<int(max={LARGEST_ID}):comment_id>/thread")
@channel_member
def thread(channel: Channel, comment_id: int) -> dict[str, Any]:
    [comment] = load_comments(channel.id, [comment_id]) or abort(404)
    show = get_template_attribute("review/comment.html", "thread")
    return {"html": show(comment, surroundings_of(comment))}
