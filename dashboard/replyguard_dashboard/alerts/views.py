from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from replyguard_dashboard.alerts.forms import AddressForm, AlertsForm
from replyguard_dashboard.shared.access import channel_owner, current_actor
from replyguard_dashboard.shared.routing import (
    feature_blueprint,
    redirect_to,
    require_youtube,
    showing_errors,
)
from replyguard_server.alerts import settings
from replyguard_server.alerts.sending import send_test
from replyguard_server.settings import own_address
from replyguard_server.tables.alerts import AlertKind
from replyguard_server.tables.channels import Channel

blueprint = feature_blueprint("alerts")


@blueprint.route("/channels/<int:channel_id>/alerts", methods=["GET", "POST"])
@channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    require_youtube(channel)
    form = AddressForm()
    if form.validate_on_submit():
        with showing_errors(form.address):
            settings.add_address(channel.id, form.address.data, current_actor(), form.name.data or "")
            settings.remember_dashboard(channel.id, own_address())
            return redirect_to(".index", "The address is added. Send a test to see that it works.")
    saved = settings.settings_of(channel.id)
    return render_template(
        "alerts/alerts.html",
        form=form,
        choices=AlertsForm(None, quote_text=saved.quote_text, **dict.fromkeys(saved.kinds, True)),
        services={
            settings.fingerprint_of(address): name for address, name in settings.addresses_in(saved).items()
        },
    )


@blueprint.post("/channels/<int:channel_id>/alerts/choose")
@channel_owner
def choose_alerts(channel: Channel) -> ResponseReturnValue:
    form = AlertsForm()
    settings.choose_alerts(
        channel.id, [kind for kind in AlertKind if form[kind].data], form.quote_text.data, current_actor()
    )
    return redirect_to(".index", "Your choices are saved.")


@blueprint.post("/channels/<int:channel_id>/alerts/remove")
@channel_owner
def remove_address(channel: Channel) -> ResponseReturnValue:
    settings.remove_address(channel.id, request.form["fingerprint"], current_actor())
    return redirect_to(".index", "The address is removed.")


@blueprint.post("/channels/<int:channel_id>/alerts/test")
@channel_owner
def test_alerts(channel: Channel) -> ResponseReturnValue:
    settings.remember_dashboard(channel.id, own_address())
    with showing_errors():
        send_test(channel.id)
        flash("The test is sent.", "good")
    return redirect_to(".index")
