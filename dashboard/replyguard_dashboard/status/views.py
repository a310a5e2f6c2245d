from flask import render_template, request
from flask.typing import ResponseReturnValue

from replyguard_dashboard.shared.access import channel_member, channel_owner, current_account, current_actor
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_to, require_youtube
from replyguard_server.channels import setup
from replyguard_server.channels.notices import banner_for
from replyguard_server.decisions import actions, delivery
from replyguard_server.outbox import forecast
from replyguard_server.retention import expiring
from replyguard_server.scanning import watching
from replyguard_server.scanning.status import status_of
from replyguard_server.tables.channels import Channel
from replyguard_server.wording import counted
from replyguard_server.youtube import quota
from replyguard_server.youtube.connection import why_cannot_act

blueprint = feature_blueprint("status")


@blueprint.get("/channels/<int:channel_id>/status")
@channel_member
def index(channel: Channel) -> ResponseReturnValue:
    require_youtube(channel)
    notices = {notice.topic: notice for notice in banner_for(channel)}
    return render_template(
        "status/status.html",
        channel=channel,
        is_owner=current_account().is_owner,
        scan=status_of(channel),
        quota=quota.usage(),
        notices=notices,
        cannot_act=why_cannot_act(channel),
        pending=delivery.count_decisions(delivery.is_pending(channel.id)),
        failed=delivery.count_decisions(delivery.has_failed(channel.id)),
        failures=delivery.with_comments(delivery.has_failed(channel.id), limit=20),
        evidence=expiring.expiring_evidence_ids(channel.id) if "evidence" in notices else [],
        holds=expiring.first_few(expiring.expiring_holds(channel.id)) if "holds" in notices else [],
    )


@blueprint.post("/channels/<int:channel_id>/status/scan")
@channel_member
def scan_now(channel: Channel) -> ResponseReturnValue:
    require_youtube(channel)
    watching.scan_now(channel)
    return redirect_to(".index", "The scan is next in line.")


@blueprint.post("/channels/<int:channel_id>/status/reread")
@channel_owner
def read_again(channel: Channel) -> ResponseReturnValue:
    require_youtube(channel)
    watching.scan_now(channel, deep=True)
    return redirect_to(".index", "Every comment will be read again.")


@blueprint.post("/channels/<int:channel_id>/status/watch")
@channel_owner
def watch(channel: Channel) -> ResponseReturnValue:
    require_youtube(channel)
    setup.set_watched(channel, "resume" in request.form, current_actor())
    return redirect_to(".index")


@blueprint.post("/channels/<int:channel_id>/status/send")
@channel_member
def send_now(channel: Channel) -> ResponseReturnValue:
    actions.send_now(channel)
    wait = forecast.time_to_send(delivery.is_pending(channel.id))
    return redirect_to(".index", f"Sending what is waiting. {forecast.in_words(channel.id, wait)}")


@blueprint.post("/channels/<int:channel_id>/status/retry")
@channel_member
def retry(channel: Channel) -> ResponseReturnValue:
    outcome = actions.retry(channel, current_actor())
    return redirect_to(".index", f"{counted(outcome.count, 'decision')} will be sent again.")


@blueprint.post("/channels/<int:channel_id>/status/dismiss")
@channel_owner
def dismiss(channel: Channel) -> ResponseReturnValue:
    actions.dismiss_failures(channel, current_actor())
    return redirect_to(".index")


@blueprint.post("/channels/<int:channel_id>/status/hide")
@channel_owner
def hide_warnings(channel: Channel) -> ResponseReturnValue:
    expiring.hide_warnings(channel.id)
    return redirect_to(".index", f"You will be reminded in {expiring.REMINDER.days} days.")
