"""The first run: an API key, then a channel."""

from flask import render_template
from flask.typing import ResponseReturnValue

from replyguard_dashboard.access import current_actor, owner_only
from replyguard_dashboard.manage.forms import ChannelForm, KeyForm
from replyguard_dashboard.manage.routing import blueprint, go_to, showing_errors
from replyguard_server.moderation import setup
from replyguard_server.settings import current_settings
from replyguard_server.youtube.client import YouTube


@blueprint.get("/start")
@owner_only
def start() -> ResponseReturnValue:
    return go_to("add_channel" if setup.has_key() else "key")


@blueprint.route("/start/key", methods=["GET", "POST"])
@owner_only
def key() -> ResponseReturnValue:
    form = KeyForm()
    if form.validate_on_submit():
        with showing_errors(form.key):
            setup.save_key(form.key.data)
            return go_to("add_channel", "YouTube accepts the key.")
    from_settings = current_settings().youtube_api_key is not None
    return render_template("manage/key.html", form=form, has_key=setup.has_key(), from_settings=from_settings)


@blueprint.post("/start/key/test")
@owner_only
def test_key() -> ResponseReturnValue:
    with showing_errors():
        YouTube().check()
        return go_to("key", "YouTube accepts the key.")
    return go_to("key")


@blueprint.route("/channels/add", methods=["GET", "POST"])
@owner_only
def add_channel() -> ResponseReturnValue:
    form = ChannelForm()
    if form.validate_on_submit():
        with showing_errors(form.target):
            channel = setup.add_channel(form.target.data, current_actor())
            news = f"Replyguard is now reading the comments of “{channel.title}”, newest first."
            return go_to("connection", news, channel_id=channel.id, guided=1)
    return render_template("manage/add_channel.html", form=form, has_key=setup.has_key())
