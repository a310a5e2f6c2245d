"""A channel's rules, a preview of what they would do, and presets to start from."""

from dataclasses import replace
from hashlib import sha256

from flask import render_template, request
from flask.typing import ResponseReturnValue
from wtforms import Field

from replyguard_dashboard.rules.forms import PresetForm, RulesForm
from replyguard_dashboard.shared.access import channel_owner, current_actor
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_to, showing_errors
from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import Sensitivity, Topic
from replyguard_server.rules.authors import listed_authors, set_standing
from replyguard_server.rules.categories import Treatment
from replyguard_server.rules.changes import consents, has_saved_rules, parse_words, save_rules
from replyguard_server.rules.flagging import Rules, rules_for
from replyguard_server.rules.presets import PRESETS
from replyguard_server.rules.preview import preview
from replyguard_server.rules.reapplying import is_reapplying
from replyguard_server.rules.spam import is_scored_without_spam
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.rules import Category
from replyguard_server.youtube.connection import why_cannot_act

blueprint = feature_blueprint("rules")


@blueprint.route("/channels/<int:channel_id>/rules", methods=["GET", "POST"])
@channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    saved = rules_for(channel.id)
    form = RulesForm(**_as_fields(saved))
    cannot_act = why_cannot_act(channel)
    version = request.form.get("version", _version(saved))
    outcome, new_holds = None, frozenset[Category]()
    if form.validate_on_submit() and (draft := _draft(form, saved)):
        new_holds = draft.holds - saved.holds
        # Only the button under a preview gives consent, and its value lists the holds that were shown.
        has_consent = new_holds <= set(request.form.get("save", "").split())
        if "save" in request.form and (has_consent or cannot_act):
            with showing_errors():
                _refuse_if_outdated(version, saved, draft)
                save_rules(channel, draft, current_actor())
                return redirect_to(".index", "The rules are saved.")
            version = _version(saved)
        outcome = preview(channel.id, draft)
    return render_template(
        "rules/rules.html",
        form=form,
        version=version,
        preview=outcome,
        new_holds=new_holds,
        consents=consents(channel.id),
        cannot_act=cannot_act,
        lacks_outputs=is_scored_without_spam(channel.id),
        authors=listed_authors(channel.id),
        reapplying=is_reapplying(channel.id),
    )


def _as_fields(rules: Rules) -> dict[str, str]:
    return {
        "words": "\n".join(rules.blocked_words),
        "allowed_phrases": "\n".join(rules.allowed_phrases),
        "blocked_names": "\n".join(rules.blocked_names),
        "names": "\n".join(rules.owner_names),
        **{topic.value: rules.sensitivity(topic).value for topic in Topic},
        **{category.value: rules.treatment(category).value for category in Category},
    }


def _version(rules: Rules) -> str:
    return sha256(repr(_as_fields(rules)).encode()).hexdigest()


def _refuse_if_outdated(version: str, saved: Rules, draft: Rules) -> None:
    """An old tab would silently undo what was saved since, such as a hold on threats."""
    if _version(saved) not in (version, _version(draft)):
        raise ReplyguardError(
            "Nothing was saved: the rules have been changed since this page was opened. "
            "Open Rules again to see them, or save once more to replace them with these."
        )


def _draft(form: RulesForm, saved: Rules) -> Rules | None:
    """None when a list cannot be used, with the cause shown by its field."""
    words, names = _entries(form.words), _entries(form.names)
    allowed, blocked_names = _entries(form.allowed_phrases), _entries(form.blocked_names)
    if words is None or names is None or allowed is None or blocked_names is None:
        return None
    return replace(
        saved,
        sensitivities={topic: Sensitivity(form[topic].data) for topic in Topic},
        blocked_words=words,
        allowed_phrases=allowed,
        blocked_names=blocked_names,
        owner_names=names,
        ignored=frozenset(one for one in Category if form[one].data == Treatment.IGNORE),
        holds=frozenset(one for one in Category if form[one].data == Treatment.HOLD),
    )


def _entries(field: Field) -> tuple[str, ...] | None:
    with showing_errors(field):
        return parse_words(field.data or "")
    return None


@blueprint.route("/channels/<int:channel_id>/rules/presets", methods=["GET", "POST"])
@channel_owner
def presets(channel: Channel) -> ResponseReturnValue:
    saved, is_first_run = rules_for(channel.id), not has_saved_rules(channel.id)
    form = PresetForm(
        preset=next((name for name, preset in PRESETS.items() if preset.matches(saved)), None),
        names=channel.title if is_first_run else "\n".join(saved.owner_names),
    )
    if form.validate_on_submit() and (names := _entries(form.names)) is not None:
        rules = replace(PRESETS[form.preset.data].applied_to(saved), owner_names=names)
        save_rules(channel, rules, current_actor())
        return redirect_to("review.queue" if is_first_run else ".index", "The rules are saved.")
    return render_template("rules/presets.html", form=form, presets=PRESETS, is_first_run=is_first_run)


@blueprint.post("/channels/<int:channel_id>/rules/unlist")
@channel_owner
def unlist_author(channel: Channel) -> ResponseReturnValue:
    set_standing(channel, request.form["author_id"], None, current_actor())
    return redirect_to(".index", "The author's comments are judged like anyone's again.")
