"""Connecting a channel with Google, and disconnecting it."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from replyguard_dashboard.channels.forms import ClientForm, RemovalForm
from replyguard_dashboard.shared.access import channel_owner, current_actor, owner_only
from replyguard_dashboard.shared.routing import (
    redirect_to,
    require_youtube,
    showing_errors,
)
from replyguard_detector.errors import ReplyguardError
from replyguard_server.channels import setup
from replyguard_server.channels.removal import remove_channel
from replyguard_server.database import db
from replyguard_server.decisions.delivery import count_decisions, is_undelivered
from replyguard_server.rules.changes import has_saved_rules
from replyguard_server.settings import current_settings, own_address
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube import oauth
from replyguard_server.youtube.connection import check_token, connection_of

blueprint = Blueprint("connection", __name__)


def _redirect_uri() -> str:
    return own_address() + url_for("connection.oauth_callback")


def _redirect_to_google(channel_id: int | None) -> ResponseReturnValue:
    url, attempt = oauth.begin(_redirect_uri())
    session["oauth"] = [channel_id, *attempt]
    return redirect(url)


@blueprint.route("/start/oauth", methods=["GET", "POST"])
@owner_only
def oauth_client() -> ResponseReturnValue:
    """Save the OAuth client, then go on to connect `?channel=`, or else the channel picked at Google."""
    saved = oauth.saved_client()
    channel_id = request.args.get("channel", type=int)
    form = ClientForm(client_id=saved and saved.client_id)
    if form.validate_on_submit():
        with showing_errors(form.client_secret):
            oauth.save_client(oauth.OAuthClient(form.client_id.data, form.client_secret.data))
            message = "The OAuth client is saved."
            return (
                redirect_to(".index", message, channel_id=channel_id)
                if channel_id
                else redirect_to(".oauth_client", message)
            )
    return render_template(
        "channels/oauth_client.html",
        form=form,
        can_sign_in=saved and not channel_id,
        redirect_uri=_redirect_uri(),
        public_url=current_settings().public_url,
        allowed=oauth.google_allows(_redirect_uri()),
    )


@blueprint.post("/start/connect")
@owner_only
def connect_new() -> ResponseReturnValue:
    return _redirect_to_google(None)


@blueprint.post("/channels/<int:channel_id>/connect")
@channel_owner
def connect_channel(channel: Channel) -> ResponseReturnValue:
    require_youtube(channel)
    return _redirect_to_google(channel.id)


@blueprint.get("/oauth/callback")
@owner_only
def oauth_callback() -> ResponseReturnValue:
    if "oauth" not in session:
        raise ReplyguardError(
            "This sign-in was not started in this browser, or has been used. Connect again."
        )
    channel_id, *attempt = session.pop("oauth")
    channel = db.one_or_404(select(Channel).filter_by(id=channel_id, removed=False)) if channel_id else None
    with showing_errors():
        grant = oauth.exchange(oauth.Attempt(*attempt), request.args)
        channel = channel or setup.add_own_channel(grant, current_actor())
        setup.connect_channel(channel, grant, current_actor())
        flash(f"“{channel.title}” is connected. You can now hold, reject and ban.", "good")
    return redirect_to(".index", channel_id=channel.id) if channel else redirect_to(".oauth_client")


@blueprint.get("/channels/<int:channel_id>/connection")
@channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    if channel.imported:
        return redirect_to(".remove")
    return render_template(
        "channels/connection.html",
        channel=channel,
        connection=connection_of(channel.id),
        has_rules=has_saved_rules(channel.id),
        has_client=oauth.saved_client() is not None,
        allowed=oauth.google_allows(_redirect_uri()),
    )


@blueprint.post("/channels/<int:channel_id>/connection/test")
@channel_owner
def test_connection(channel: Channel) -> ResponseReturnValue:
    with showing_errors():
        check_token(channel)
        flash("The connection works.", "good")
    return redirect_to(".index")


@blueprint.route("/channels/<int:channel_id>/remove", methods=["GET", "POST"])
@channel_owner
def remove(channel: Channel) -> ResponseReturnValue:
    form = RemovalForm()
    if not form.validate_on_submit():
        return render_template(
            "channels/remove.html",
            form=form,
            channel=channel,
            connection=connection_of(channel.id),
            undelivered=count_decisions(is_undelivered(channel.id)),
        )
    message = f"“{channel.title}” is removed. Its data is being deleted in the background."
    revoked = remove_channel(channel)
    flash(message, "good")
    if not revoked:
        flash(
            "Google could not be told. Remove Replyguard's access at myaccount.google.com/permissions.",
            "warning",
        )
    return redirect(url_for("home.index"))
