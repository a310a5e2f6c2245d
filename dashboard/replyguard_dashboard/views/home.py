from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.access import current_account, signed_in
from replyguard_dashboard.layout import navigation

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@signed_in
def index() -> ResponseReturnValue:
    place = navigation()
    if place and place.channel:
        return redirect(url_for("review.queue", channel_id=place.channel.id))
    if current_account().is_owner:
        return redirect(url_for("manage.start"))
    return render_template("no_channels.html")
