from math import ceil

from flask import abort, render_template, request

from replyguard_dashboard.review.listing import requested_comments, requested_selection
from replyguard_dashboard.shared.access import channel_member
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_server.clock import now
from replyguard_server.review.authors import name_of
from replyguard_server.review.evidence import PART_SIZE, Scope, edited_away, evidence_among
from replyguard_server.review.paging import load_comments
from replyguard_server.review.threads import parents_of
from replyguard_server.tables.channels import Channel

blueprint = feature_blueprint("evidence")


@blueprint.route("/channels/<int:channel_id>/evidence", methods=["GET", "POST"])
@channel_member
def report(channel: Channel) -> str:
    """A report on the comments named in the form, or else on all that match the filter."""
    selection = requested_selection(channel)
    chosen = set(requested_comments(channel)[0])
    among = chosen if chosen or request.values.get("groups") else None
    scope = request.args.get("scope", Scope.ABUSE, type=Scope)
    if scope is Scope.REJECTING and among is None:
        abort(400, "Choose the comments again, and open the report from the confirmation.")
    ids = evidence_among(selection, among, scope)
    parts = max(1, ceil(len(ids) / PART_SIZE))
    part = min(max(1, request.form.get("part", 1, type=int)), parts)
    offset = (part - 1) * PART_SIZE
    comments = load_comments(channel.id, ids[offset : offset + PART_SIZE])
    author = None if chosen else selection.wanted.author
    return render_template(
        "evidence/report.html",
        channel=channel,
        author=author and (name_of(channel.id, author) or author),
        comments=comments,
        earlier=edited_away([comment.id for comment in comments]),
        parents=parents_of(channel.id, comments),
        chosen=sorted(chosen),
        total=len(ids),
        scope=scope,
        confirmed=len(evidence_among(selection, among, Scope.CONFIRMED)),
        wanted=selection.wanted,
        offset=offset,
        part=part,
        parts=parts,
        made_at=now(),
    )
