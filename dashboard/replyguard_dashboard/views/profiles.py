"""The pages of one video and of one author."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.access import channel_member, channel_owner, current_actor
from replyguard_dashboard.listing import listing_of
from replyguard_dashboard.views.overview import summary_of
from replyguard_server.database import storable
from replyguard_server.moderation.authors import set_standing, standing_of
from replyguard_server.review import statistics
from replyguard_server.review.authors import name_of
from replyguard_server.review.filters import LARGEST_ID, CommentFilter, Tab
from replyguard_server.review.planning import plan_for_quick_answers
from replyguard_server.review.selection import Selection
from replyguard_server.review.videos import find_video
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.rules import Standing

blueprint = Blueprint("profiles", __name__, url_prefix="/channels/<int:channel_id>")


@blueprint.get(f"/videos/<int(max={LARGEST_ID}):video_id>")
@channel_member
def video(channel: Channel, video_id: int) -> str:
    video = find_video(channel.id, video_id) or abort(404)
    plan_for_quick_answers()
    return render_template(
        "overview/video.html",
        video=video,
        summary=summary_of(statistics.abuse_in(channel.id, video=video.id)),
        pile_ons=statistics.pile_ons_under(video),
    )


def _requested_author(channel: Channel) -> tuple[str, str]:
    """Id and name. The id is a query argument, since an imported one can be any text."""
    author_id = storable(request.args.get("author_id", ""))
    return author_id, name_of(channel.id, author_id) or abort(404)


@blueprint.get("/author")
@channel_member
def author(channel: Channel) -> str:
    author_id, name = _requested_author(channel)
    plan_for_quick_answers()
    history = Selection(channel.id, CommentFilter().changed(author=author_id))
    return render_template(
        "author.html",
        channel=channel,
        author_id=author_id,
        name=name,
        standing=standing_of(channel.id, author_id),
        listing=listing_of(channel, history),
        count=history.count(),
        total=history.total(),
        abusive=history.changed(tab=Tab.ABUSIVE).total(),
    )


@blueprint.post("/author/standing")
@channel_owner
def change_standing(channel: Channel) -> ResponseReturnValue:
    author_id, name = _requested_author(channel)
    if channel.imported:
        abort(400, "An imported file is read-only.")
    standing = request.form.get("standing", type=Standing)
    set_standing(channel, author_id, standing, current_actor())
    flash(f"{name} is {f'now {standing}' if standing else 'treated like anyone else again'}.", "good")
    return redirect(url_for(".author", author_id=author_id))
