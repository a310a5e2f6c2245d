"""The first run: an API key, then a channel."""

from flask import render_template
from flask.typing import ResponseReturnValue

from replyguard_dashboard.channels.forms import ChannelForm, KeyForm
from replyguard_dashboard.shared.access import current_actor, owner_only
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_to, showing_errors
from replyguard_server.channels import setup
from replyguard_server.settings import current_settings

blueprint = feature_blueprint("channels")


@blueprint.get("/start")
@owner_only
def start() -> ResponseReturnValue:
    return redirect_to(".add_channel" if setup.has_key() else ".key")


@blueprint.route("/start/key", methods=["GET", "POST"])
@owner_only
def key() -> ResponseReturnValue:
    form = KeyForm()
    if form.validate_on_submit():
        with showing_errors(form.key):
            setup.save_key(form.key.data)
            return redirect_to(".key" if setup.has_channels() else ".add_channel", "YouTube accepts the key.")
    from_settings = current_settings().youtube_api_key is not None
    return render_template(
        "channels/key.html",
        form=form,
        has_key=setup.has_key(),
        from_settings=from_settings,
        first_run=not setup.has_channels(),
    )


@blueprint.post("/start/key/test")
@owner_only
def test_key() -> ResponseReturnValue:
    with showing_errors():
        setup.check_key()
        return redirect_to(".key", "YouTube accepts the key.")
    return redirect_to(".key")


@blueprint.route("/channels/add", methods=["GET", "POST"])
@owner_only
def add_channel() -> ResponseReturnValue:
    form = ChannelForm()
    if form.validate_on_submit():
        with showing_errors(form.target):
            channel = setup.add_channel(form.target.data, current_actor())
            message = f"Replyguard is now reading the comments of “{channel.title}”, newest first."
            return redirect_to("connection.index", message, channel_id=channel.id, guided=1)
    return render_template("channels/add_channel.html", form=form, has_key=setup.has_key())
