"""The review queue, and the parts of it that its script loads."""

from typing import Any

from flask import abort, get_template_attribute, render_template, request

from replyguard_dashboard.review import filter_links
from replyguard_dashboard.review.listing import (
    allowed_actions,
    listing_of,
    requested_ids,
    requested_selection,
)
from replyguard_dashboard.shared.access import channel_member
from replyguard_dashboard.shared.comment_text import KIND_LABELS
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_detector.verdict import Topic
from replyguard_server.decisions.delivery import latest_decisions
from replyguard_server.review.filters import LARGEST_ID, Tab
from replyguard_server.review.paging import is_grouped, load_comments
from replyguard_server.review.selection import Count
from replyguard_server.review.threads import surroundings_of
from replyguard_server.review.videos import videos_to_pick_from
from replyguard_server.scanning.status import status_of
from replyguard_server.tables.channels import Channel

blueprint = feature_blueprint("review")
blueprint.add_app_template_global(filter_links.queue_url)

FILLED_BY_SCANS = (Tab.REVIEW, Tab.UNCHECKED, Tab.ABUSIVE, Tab.ALL)


def _is_being_read(channel: Channel) -> bool:
    """Whether comments are still to be read or scored, so that an empty list proves nothing yet."""
    status = status_of(channel)
    return (channel.watched and status.backfilling) or status.unscored > 0


@blueprint.get("/channels/<int:channel_id>/review")
@channel_member
def queue(channel: Channel) -> str:
    selection = requested_selection(channel, tab=Tab.REVIEW, days=filter_links.default_days(channel))
    wanted = selection.wanted
    listing = listing_of(channel, selection)
    is_empty = not listing.page.comments and not request.args.get("after")
    is_narrowed = wanted.is_narrowed
    older = selection.changed(days=0).count() if is_empty and wanted.days else Count()
    return render_template(
        "review/queue.html",
        channel=channel,
        wanted=wanted,
        listing=listing,
        count=Count() if is_empty else selection.count(),
        older=older,
        is_awaited=is_empty
        and wanted.tab in FILLED_BY_SCANS
        and not (is_narrowed or older)
        and _is_being_read(channel),
        is_narrowed=is_narrowed,
        is_grouped=is_grouped(selection),
        tabs=filter_links.tab_links(channel, wanted),
        chips=filter_links.chips(channel, wanted),
        videos=videos_to_pick_from(channel.id, wanted.video),
        periods=filter_links.PERIODS,
        topics=list(Topic),
        kinds=KIND_LABELS,
    )


@blueprint.get("/channels/<int:channel_id>/comments")
@channel_member
def comments(channel: Channel) -> dict[str, Any]:
    listing = listing_of(channel, requested_selection(channel))
    html = get_template_attribute("review/comment.html", "cards")(listing)
    return {"html": html, "after": listing.page.next_cursor}


@blueprint.get("/channels/<int:channel_id>/comments/states")
@channel_member
def states(channel: Channel) -> dict[str, Any]:
    """The current decision controls of the given comments, and the list's current count."""
    count = requested_selection(channel).count()
    ids = requested_ids()
    decisions, actions = latest_decisions(ids), allowed_actions(channel)
    controls = get_template_attribute("review/comment.html", "controls")
    return {
        "count": get_template_attribute("review/comment.html", "count_label")(count),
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
