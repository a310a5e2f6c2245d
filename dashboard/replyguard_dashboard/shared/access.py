"""Who may open a page. Every view carries exactly one of the five decorators."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from flask import abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from replyguard_server.accounts import sign_ins
from replyguard_server.accounts.members import channels_of
from replyguard_server.audit import Actor
from replyguard_server.tables.accounts import Account

View = Callable[..., ResponseReturnValue]

login_manager = LoginManager()


@dataclass
class SignedInUser(UserMixin):  # type: ignore[misc]
    id: str
    account: Account


@login_manager.user_loader  # type: ignore[untyped-decorator]
def _load_user(token: str) -> SignedInUser | None:
    account = sign_ins.signed_in_account(token)
    return SignedInUser(token, account) if account else None


def sign_in(account: Account) -> None:
    token = sign_ins.start_sign_in(account)
    session.clear()
    session.permanent = True
    login_user(SignedInUser(token, account))


def sign_out() -> None:
    sign_ins.end_sign_in(current_user.id)
    logout_user()
    session.clear()


def optional_account() -> Account | None:
    account: Account | None = getattr(current_user, "account", None)
    return account


def current_account() -> Account:
    """The signed-in account. Anyone else is sent to sign in."""
    account = optional_account()
    if account is None:
        if is_from_script():
            abort(401, "You have been signed out. Reload the page to sign in again.")
        destination = request.full_path.rstrip("?") if request.method == "GET" else None
        abort(redirect(url_for("accounts.sign_in", next=destination)))
    return account


def current_actor() -> Actor:
    account = current_account()
    return Actor(account.name, account.id)


def is_from_script() -> bool:
    return request.accept_mimetypes.best == "application/json"


def public(view: View) -> View:
    return view


def signed_in(view: View) -> View:
    return _guarded(view, owner=False, in_channel=False)


def owner_only(view: View) -> View:
    return _guarded(view, owner=True, in_channel=False)


def channel_member(view: View) -> View:
    """For the owner and the channel's moderators. The view gets `channel` in place of `channel_id`."""
    return _guarded(view, owner=False, in_channel=True)


def channel_owner(view: View) -> View:
    """As channel_member, but for the owner alone."""
    return _guarded(view, owner=True, in_channel=True)


def accepts_upload(max_bytes: int) -> Callable[[View], View]:
    """Let the owner send this view a larger body than forms need."""

    def mark(view: View) -> View:
        vars(view)["max_upload_bytes"] = max_bytes
        return view

    return mark


def _guarded(view: View, *, owner: bool, in_channel: bool) -> View:
    @wraps(view)
    def guarded_view(**arguments: Any) -> ResponseReturnValue:
        account = current_account()
        if in_channel:
            channels = {channel.id: channel for channel in channels_of(account)}
            # An outsider must not learn which channels exist.
            g.channel = arguments["channel"] = channels.get(arguments.pop("channel_id")) or abort(404)
            if session.get("channel_id") != g.channel.id:
                session["channel_id"] = g.channel.id
        if owner and not account.is_owner:
            abort(403, "Only the owner can do this.")
        return view(**arguments)

    return guarded_view
