from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.shared.access import current_account, public, signed_in
from replyguard_dashboard.shared.layout import navigation
from replyguard_dashboard.shared.routing import feature_blueprint

blueprint = feature_blueprint("home")


@blueprint.get("/")
@signed_in
def index() -> ResponseReturnValue:
    place = navigation()
    if place and place.channel:
        return redirect(url_for("review.queue", channel_id=place.channel.id))
    if current_account().is_owner:
        return redirect(url_for("channels.start"))
    return render_template("home/no_channels.html")


@blueprint.get("/privacy")
@public
def privacy() -> str:
    return render_template("home/privacy.html")
