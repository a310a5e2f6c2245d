"""Deciding, confirming and undoing, as the queue's script asks for them."""

from datetime import timedelta
from typing import Any

from flask import (
    Blueprint,
    abort,
    flash,
    get_template_attribute,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from replyguard_dashboard.review.listing import (
    listing_of,
    requested_comments,
    requested_ids,
    requested_selection,
)
from replyguard_dashboard.shared.access import channel_member, current_account, current_actor, is_from_script
from replyguard_server.accounts.members import may_reject
from replyguard_server.decisions import actions, undoing
from replyguard_server.decisions.delivery import count_decisions, is_pending
from replyguard_server.outbox import forecast
from replyguard_server.review import choices
from replyguard_server.review.paging import PAGE_SIZE, Page, load_comments
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action
from replyguard_server.tables.decisions import FINAL_ACTIONS, AuditEntry, Decision
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import is_dead, why_cannot_act

blueprint = Blueprint("decisions", __name__, url_prefix="/channels/<int:channel_id>/decisions")

MESSAGES = {
    Action.KEEP: "Keeping {}.",
    Action.HOLD: "Holding {}.",
    Action.REJECT: "Rejecting {}.",
    Action.BAN: "Rejecting {} and banning.",
}
WORTH_MENTIONING = timedelta(minutes=5)


def _requested_action(channel: Channel) -> Action:
    action = request.form.get("action", type=Action) or abort(400, "Choose keep, hold, reject or ban.")
    if action in FINAL_ACTIONS and not may_reject(channel, current_account()):
        abort(403, "The owner has not allowed you to reject or ban. You can hold the comment instead.")
    if action is not Action.KEEP and (reason := why_cannot_act(channel)):
        abort(400, reason)
    return action


def _seen_texts() -> set[int | None] | None:
    """The hashes of the texts that the page showed, if it says. Erased text has none."""
    if "texts" not in request.form:
        return None
    try:
        return {None, *map(int, request.form["texts"].split())}
    except ValueError:
        abort(400, "The list of chosen comments is damaged. Reload the page and choose them again.")


def _refuse_if_edited(channel: Channel, ids: list[int]) -> None:
    seen = _seen_texts()
    if seen is None or not (edited := choices.edited_among(channel, ids + requested_ids("groups"), seen)):
        return
    page = Page(load_comments(channel.id, edited[:PAGE_SIZE]), {}, None)
    listing = listing_of(channel, requested_selection(channel), page)
    refusal = {
        "error": f"Nothing was decided: {counted(len(edited), 'comment')} changed after you saw the text.",
        "html": render_template("review/edited.html", comments=page.comments, total=len(edited)),
        "cards": get_template_attribute("review/comment.html", "cards")(listing),
    }
    abort(make_response(refusal, 409))


@blueprint.post("/preview")
@channel_member
def preview(channel: Channel) -> dict[str, Any]:
    """The confirmation dialog. It names exact ids and texts, so that nothing that comes later is included."""
    action = _requested_action(channel)
    ids, copies = requested_comments(channel)
    _refuse_if_edited(channel, ids)
    if "all" in request.form:
        ids = choices.all_matching(requested_selection(channel), action)
    reach = choices.reach_of(channel, set(ids) - set(requested_ids("unticked")), action)
    if not reach.ids:
        abort(400, "None of these comments can be changed that way.")
    wait = forecast.time_if_decided(channel.id, action, reach.to_send, reach.threats)
    html = render_template(
        "review/confirmation.html",
        action=action,
        reach=reach,
        timing=reach.to_send and forecast.in_words(channel.id, wait),
        is_final=action in FINAL_ACTIONS,
        is_capped=len(ids) == choices.MOST_AT_ONCE,
    )
    # As text, since JavaScript's numbers cannot hold 64 bits.
    return {"html": html, "ids": reach.ids, "texts": " ".join(map(str, reach.text_hashes)), "copies": copies}


@blueprint.post("")
@channel_member
def decide(channel: Channel) -> dict[str, Any]:
    action = _requested_action(channel)
    if action in FINAL_ACTIONS and ("confirmed" not in request.form or requested_ids("groups")):
        abort(400, "A rejection is final, so it must be confirmed first.")
    ids, copies = requested_comments(channel)
    _refuse_if_edited(channel, ids)
    outcome = actions.decide(channel, ids, action, current_actor(), _seen_texts())
    message = "Nothing changed."
    if outcome.count:
        message = MESSAGES[action].format(counted(outcome.count, "comment"))
        batch = Decision.batch_id == outcome.batch_id
        wait = forecast.time_to_send(batch)
        is_stuck = is_dead(channel.id) and count_decisions(is_pending(channel.id) & batch)
        if action in FINAL_ACTIONS or wait > WORTH_MENTIONING or is_stuck:
            message += f" {forecast.in_words(channel.id, wait)}"
    if outcome.skipped:
        message += f" Skipped {outcome.skipped:,}: already decided that way, rejected, or the channel's own."
    return {"batch": outcome.batch_id, "message": message, "copies": copies}


@blueprint.post("/undo")
@channel_member
def undo(channel: Channel) -> ResponseReturnValue:
    """Undoes a batch, the latest decision on some comments, or what a batch did to some comments."""
    batch_id = next(iter(requested_ids("batch")), None)
    outcome = undoing.undo(channel, current_actor(), requested_ids() or None, batch_id)
    if not outcome.count:
        abort(400, "There is nothing left to undo: it is undone, or a later decision has taken its place.")
    message = f"Undid the decision on {counted(outcome.count, 'comment')}."
    if outcome.skipped:
        message += f" {outcome.skipped:,} could not be undone: final, edited or decided again since."
    if is_from_script():
        return {"message": message}
    flash(message, "good")
    return redirect(request.referrer or url_for("audit.index"))


@blueprint.app_template_global()
def recent_bulk_decision(channel: Channel) -> AuditEntry | None:
    return undoing.recent_bulk_decision(channel, current_actor())
