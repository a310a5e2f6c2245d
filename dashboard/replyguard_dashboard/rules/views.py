"""A channel's rules, and a preview of what they would do."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from replyguard_dashboard.rules.forms import RulesForm
from replyguard_dashboard.shared.access import channel_owner, current_actor
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_to, showing_errors
from replyguard_detector.verdict import Sensitivity, Topic
from replyguard_server.rules.authors import listed_authors, set_standing
from replyguard_server.rules.changes import consents, parse_words, save_rules
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.preview import preview
from replyguard_server.rules.reapplying import is_reapplying
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.rules import HoldRule
from replyguard_server.youtube.connection import why_cannot_act

blueprint = feature_blueprint("rules")


@blueprint.route("/channels/<int:channel_id>/rules", methods=["GET", "POST"])
@channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    saved = rules_for(channel.id)
    form = RulesForm(
        words="\n".join(saved.blocked_words),
        **{topic.value: saved.sensitivity(topic).value for topic in Topic},
        **{rule.value: rule in saved.holds for rule in HoldRule},
    )
    outcome = None
    if form.validate_on_submit():
        with showing_errors(form.words):
            draft = replace(
                saved,
                sensitivities={topic: Sensitivity(form[topic].data) for topic in Topic},
                blocked_words=parse_words(form.words.data or ""),
                holds=frozenset(rule for rule in HoldRule if form[rule].data),
            )
            if "save" in request.form:
                with showing_errors():
                    save_rules(channel, draft, current_actor())
                    return redirect_to(".index", "The rules are saved.")
            outcome = preview(channel.id, draft)
    return render_template(
        "rules/rules.html",
        form=form,
        preview=outcome,
        consents=consents(channel.id),
        cannot_act=why_cannot_act(channel),
        authors=listed_authors(channel.id),
        reapplying=is_reapplying(channel.id),
    )


@blueprint.post("/channels/<int:channel_id>/rules/unlist")
@channel_owner
def unlist_author(channel: Channel) -> ResponseReturnValue:
    set_standing(channel, request.form["author_id"], None, current_actor())
    return redirect_to(".index", "The author's comments are judged like anyone's again.")
