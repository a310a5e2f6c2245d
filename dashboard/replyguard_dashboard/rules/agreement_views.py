"""How often a channel's people agree with the detector, and the sensitivity that would suit them."""

from dataclasses import replace

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from replyguard_dashboard.shared.access import channel_owner, current_actor
from replyguard_dashboard.shared.routing import redirect_to
from replyguard_detector.verdict import Sensitivity, Topic
from replyguard_server.rules import agreement
from replyguard_server.rules.changes import save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.tables.channels import Channel

blueprint = Blueprint("agreement", __name__)


@blueprint.get("/channels/<int:channel_id>/agreement")
@channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    topics = agreement.agreement(channel.id)
    return render_template(
        "rules/agreement.html",
        topics=topics,
        total=agreement.Tally(*map(sum, zip(*(topic.tally for topic in topics), strict=True))),
        needed=agreement.DECISIONS_FOR_A_SUGGESTION,
    )


@blueprint.post("/channels/<int:channel_id>/agreement")
@channel_owner
def follow_suggestion(channel: Channel) -> ResponseReturnValue:
    saved = rules_for(channel.id)
    chosen = {topic: request.form.get(topic, saved.sensitivity(topic), type=Sensitivity) for topic in Topic}
    save_rules(channel, replace(saved, sensitivities=chosen), current_actor())
    return redirect_to(".index", "The sensitivity is changed.")
