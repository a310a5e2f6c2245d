from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.review.listing import listing_of
from replyguard_dashboard.shared.access import channel_member, channel_owner, current_actor
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_server.database import storable
from replyguard_server.database.planning import plan_for_quick_answers
from replyguard_server.review.authors import name_of
from replyguard_server.review.filters import CommentFilter, Sort, Tab
from replyguard_server.review.selection import Selection
from replyguard_server.rules.authors import set_standing, standing_of
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.rules import Standing

blueprint = feature_blueprint("authors")

OUTCOMES = {
    Standing.TRUSTED: "now trusted",
    Standing.BLOCKED: "now on the watchlist",
    None: "treated like anyone else again",
}


def _requested_author(channel: Channel) -> tuple[str, str]:
    """The author's id and name. The id is a query argument, since an imported one can be any text."""
    author_id = storable(request.args.get("author_id", ""))
    return author_id, name_of(channel.id, author_id) or abort(404)


@blueprint.get("/channels/<int:channel_id>/author")
@channel_member
def author(channel: Channel) -> str:
    author_id, name = _requested_author(channel)
    plan_for_quick_answers()
    wanted = CommentFilter(sort=request.args.get("sort", type=Sort))
    history = Selection(channel.id, wanted.changed(author=author_id))
    return render_template(
        "authors/author.html",
        channel=channel,
        author_id=author_id,
        name=name,
        standing=standing_of(channel.id, author_id),
        listing=listing_of(channel, history),
        count=history.count(),
        total=history.total(),
        abusive=history.changed(tab=Tab.ABUSIVE).total(),
    )


@blueprint.post("/channels/<int:channel_id>/author/standing")
@channel_owner
def change_standing(channel: Channel) -> ResponseReturnValue:
    author_id, name = _requested_author(channel)
    if channel.imported:
        abort(400, "An imported file is read-only.")
    standing = request.form.get("standing", type=Standing)
    set_standing(channel, author_id, standing, current_actor())
    flash(f"{name} is {OUTCOMES[standing]}.", "good")
    return redirect(url_for(".author", author_id=author_id))
