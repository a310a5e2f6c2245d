"""Deciding, confirming and undoing, as the queue's script asks for them."""

from typing import Any

from flask import Blueprint, abort, render_template, request

from replyguard_dashboard.review.listing import requested_comments, requested_ids, requested_selection
from replyguard_dashboard.shared.access import channel_member, current_account, current_actor
from replyguard_server.accounts.members import may_reject
from replyguard_server.decisions import actions
from replyguard_server.review import choices
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action
from replyguard_server.tables.decisions import FINAL_ACTIONS
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import why_cannot_act

blueprint = Blueprint("decisions", __name__, url_prefix="/channels/<int:channel_id>/decisions")

MESSAGES = {
    Action.KEEP: "Keeping {}.",
    Action.HOLD: "Holding {}.",
    Action.REJECT: "Rejecting {} in one minute.",
    Action.BAN: "Rejecting {} and banning in one minute.",
}


def _requested_action(channel: Channel) -> Action:
    action = request.form.get("action", type=Action) or abort(400, "Choose keep, hold, reject or ban.")
    if action in FINAL_ACTIONS and not may_reject(channel, current_account()):
        abort(403, "The owner has not allowed you to reject or ban. You can hold the comment instead.")
    if action is not Action.KEEP and (reason := why_cannot_act(channel)):
        abort(400, reason)
    return action


@blueprint.post("/preview")
@channel_member
def preview(channel: Channel) -> dict[str, Any]:
    """The confirmation dialog. It lists exact ids, so that comments arriving meanwhile are left out."""
    action = _requested_action(channel)
    ids, copies = requested_comments(channel)
    if "all" in request.form:
        ids = choices.all_matching(requested_selection(channel), action)
    reach = choices.reach_of(channel, ids, action)
    if not reach.ids:
        abort(400, "None of these comments can be changed that way.")
    html = render_template(
        "review/confirmation.html",
        action=action,
        reach=reach,
        is_final=action in FINAL_ACTIONS,
        is_capped=len(ids) == choices.MOST_AT_ONCE,
    )
    return {"html": html, "ids": reach.ids, "copies": copies}


@blueprint.post("")
@channel_member
def decide(channel: Channel) -> dict[str, Any]:
    action = _requested_action(channel)
    if action in FINAL_ACTIONS and ("confirmed" not in request.form or requested_ids("groups")):
        abort(400, "A rejection is final, so it must be confirmed first.")
    ids, copies = requested_comments(channel)
    outcome = actions.decide(channel, ids, action, current_actor())
    message = (
        MESSAGES[action].format(counted(outcome.count, "comment")) if outcome.count else "Nothing changed."
    )
    if outcome.skipped:
        message += f" Skipped {outcome.skipped:,}: already decided that way, final, or the channel's own."
    return {"batch": outcome.batch_id, "message": message, "copies": copies}


@blueprint.post("/undo")
@channel_member
def undo(channel: Channel) -> dict[str, Any]:
    if batches := requested_ids("batch"):
        outcome = actions.undo(channel, current_actor(), batch_id=batches[0])
    else:
        outcome = actions.undo(channel, current_actor(), requested_ids())
    if not outcome.count:
        abort(400, "There is nothing left to undo: a later decision has taken its place.")
    message = f"Undid the decision on {counted(outcome.count, 'comment')}."
    if outcome.skipped:
        message += f" {outcome.skipped:,} could not be undone: final, or decided again since."
    return {"message": message}
