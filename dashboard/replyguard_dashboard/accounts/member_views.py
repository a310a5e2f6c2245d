"""Inviting, joining and removing moderators."""

from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.accounts.forms import NewAccountForm
from replyguard_dashboard.accounts.views import account_from
from replyguard_dashboard.shared import access
from replyguard_dashboard.shared.routing import redirect_to, redirect_with_link, take_new_link
from replyguard_server import audit
from replyguard_server.accounts import members
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.review.filters import LARGEST_ID
from replyguard_server.settings import own_address
from replyguard_server.tables.accounts import Account
from replyguard_server.tables.channels import Channel

blueprint = Blueprint("members", __name__)

PAGE = "/channels/<int:channel_id>/moderators"
USED_UP = "This invitation has expired or has been used. Ask the owner for a new one."


def _reach(address: str) -> Literal["computer", "network", "anywhere"]:
    """Where the address can be opened from."""
    host = urlsplit(address).hostname or ""
    try:
        ip = ip_address(host)
    except ValueError:
        if host == "localhost" or host.endswith(".localhost"):
            return "computer"
        return "network" if "." not in host or host.endswith(".local") else "anywhere"
    if ip.is_loopback or ip.is_unspecified:
        return "computer"
    return "anywhere" if ip.is_global else "network"


def _record(channel: Channel, summary: str) -> None:
    audit.record(channel.id, access.current_actor(), summary)


@blueprint.route(PAGE, methods=["GET", "POST"])
@access.channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    if request.method == "POST":
        with transaction():
            token = members.invite(channel, can_reject="can_reject" in request.form)
            _record(channel, "Invited a moderator")
        return redirect_with_link(own_address() + url_for(".join", token=token))
    return render_template(
        "accounts/members.html",
        link=take_new_link(),
        address=own_address(),
        reach=_reach(own_address()),
        lifetime=members.INVITATION_LIFETIME,
        memberships=members.memberships_of(channel),
        invitations=members.invitations_of(channel),
        former=members.former_moderators(),
    )


@blueprint.post(f"{PAGE}/<int(max={LARGEST_ID}):account_id>/rights")
@access.channel_owner
def change_rights(channel: Channel, account_id: int) -> ResponseReturnValue:
    membership = members.find_membership(channel, account_id) or abort(404)
    with transaction():
        membership.can_reject = request.form.get("can_reject") == "yes"
        summary = (
            f"{membership.account.name} may {'now' if membership.can_reject else 'no longer'} reject and ban"
        )
        _record(channel, summary)
    flash(f"{summary}.", "good")
    return redirect(url_for(".index"))


@blueprint.post(f"{PAGE}/<int(max={LARGEST_ID}):account_id>/remove")
@access.channel_owner
def remove(channel: Channel, account_id: int) -> ResponseReturnValue:
    membership = members.find_membership(channel, account_id) or abort(404)
    summary = f"Removed {membership.account.name} as a moderator"
    with transaction():
        db.session.delete(membership)
        _record(channel, summary)
    flash(f"{summary}.", "good")
    return redirect(url_for(".index"))


def _requested_former_moderator() -> Account:
    """By name, since SQLite gives a deleted account's id to the next one."""
    by_name = {account.name: account for account in members.former_moderators()}
    return by_name.get(request.form["name"]) or abort(400, "That account has been deleted or added back.")


@blueprint.post(f"{PAGE}/add-back")
@access.channel_owner
def add_back(channel: Channel) -> ResponseReturnValue:
    account = _requested_former_moderator()
    summary = f"Added {account.name} back as a moderator"
    with transaction():
        members.add_member(channel.id, account, can_reject=False)
        _record(channel, summary)
    return redirect_to(".index", f"{summary}.")


@blueprint.post(f"{PAGE}/delete-account")
@access.channel_owner
def delete_account(channel: Channel) -> ResponseReturnValue:
    account = _requested_former_moderator()
    summary = f"Deleted the account of {account.name}"
    with transaction():
        db.session.delete(account)
        _record(channel, summary)
    return redirect_to(".index", f"{summary}.")


@blueprint.post(f"/channels/<int:channel_id>/invitations/<int(max={LARGEST_ID}):invitation_id>/withdraw")
@access.channel_owner
def withdraw(channel: Channel, invitation_id: int) -> ResponseReturnValue:
    with transaction():
        if members.withdraw(channel, invitation_id):
            _record(channel, "Withdrew an invitation")
    return redirect(url_for(".index"))


@blueprint.route("/join", methods=["GET", "POST"])
@access.public
def join() -> ResponseReturnValue:
    """Only a POST uses the invitation up, since chat apps open links to make previews."""
    invitation = members.find_invitation(request.args.get("token", "")) or abort(410, USED_UP)
    channel, visitor = invitation.channel, access.optional_account()
    if visitor and visitor.is_owner:
        abort(400, "You own this channel already. Send the link to the person you are inviting.")
    form = NewAccountForm()
    if request.method == "POST":
        # One transaction, so that no account is left behind when the invitation is used up meanwhile.
        with transaction():
            if account := visitor or account_from(form):
                if not members.accept(invitation, account):
                    abort(410, USED_UP)
                audit.record(channel.id, audit.Actor(account.name, account.id), "Joined as a moderator")
                access.sign_in(account)
                return redirect(url_for("review.queue", channel_id=channel.id))
    return render_template("accounts/join.html", invitation=invitation, visitor=visitor, form=form)
