"""Creating the owner, signing in and out, and changing a password."""

import re
from functools import partial

from flask import Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.accounts.forms import ChangePasswordForm, NewAccountForm, SignInForm
from replyguard_dashboard.shared import access
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_server.accounts import credentials
from replyguard_server.accounts.tokens import hash_token, installation_token, is_installation_token, new_token
from replyguard_server.rate_limits import limiter
from replyguard_server.settings import current_settings
from replyguard_server.tables.accounts import Account

blueprint = feature_blueprint("accounts")

# One slash, then no second slash or backslash, and nothing that a browser would drop to make one.
LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f]*")


def _was_refused(response: Response) -> bool:
    """Whether the password was wrong: that shows the form again, where a right one redirects."""
    return response.status_code == 200


def _name_tried() -> str:
    return hash_token(credentials.name_key(request.form.get("name", "")))


_limit_guesses = partial(limiter.shared_limit, methods=["POST"], deduct_when=_was_refused)
limit_by_address = _limit_guesses("10 per 5 minutes", scope="password-by-address")
# Looser, since anyone could exhaust this limit to lock the account's holder out.
limit_by_name = _limit_guesses("100 per hour", scope="password-by-name", key_func=_name_tried)


def owner_setup_path() -> str | None:
    """The link that creates the owner, while there is none."""
    return None if credentials.find_owner() else f"/setup?token={installation_token('setup')}"


def demo_sign_in_path() -> str:
    return f"/demo?token={installation_token('demo')}"


def account_from(form: NewAccountForm, *, is_owner: bool = False) -> Account | None:
    """Create the account that a submitted form describes, or leave the reason on the form."""
    if form.validate_on_submit():
        try:
            return credentials.create_account(form.name.data, form.password.data, is_owner=is_owner)
        except credentials.UnusableNameError as error:
            form.name.errors.append(str(error))
    return None


@blueprint.route("/setup", methods=["GET", "POST"])
@access.public
def setup() -> ResponseReturnValue:
    if credentials.find_owner():
        flash("This installation already has its owner.", "info")
        return redirect(url_for("accounts.sign_in"))
    if not is_installation_token(request.args.get("token", ""), "setup"):
        abort(403, "This link is incomplete. Copy all of the link that Replyguard printed when it started.")
    form = NewAccountForm()
    if owner := account_from(form, is_owner=True):
        access.sign_in(owner)
        return redirect(url_for("home.index"))
    return render_template("accounts/setup.html", form=form)


@blueprint.get("/demo")
@access.public
def demo() -> ResponseReturnValue:
    if not (current_settings().demo and is_installation_token(request.args.get("token", ""), "demo")):
        abort(404)
    access.sign_in(credentials.find_owner() or credentials.create_account("demo", new_token(), is_owner=True))
    return redirect(url_for("home.index"))


@blueprint.route("/sign-in", methods=["GET", "POST"])
@limit_by_address
@limit_by_name
@access.public
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if form.validate_on_submit():
        if account := credentials.authenticate(form.name.data, form.password.data):
            access.sign_in(account)
            destination = request.args.get("next", "")
            return redirect(destination if LOCAL_PATH.fullmatch(destination) else url_for("home.index"))
        form.password.errors.append("The name or the password is wrong.")
    return render_template("accounts/sign_in.html", form=form, has_owner=credentials.find_owner() is not None)


@blueprint.post("/sign-out")
@access.signed_in
def sign_out() -> ResponseReturnValue:
    access.sign_out()
    return redirect(url_for("accounts.sign_in"))


@blueprint.route("/account", methods=["GET", "POST"])
@limit_by_address
@access.signed_in
def change_password() -> ResponseReturnValue:
    account = access.current_account()
    form = ChangePasswordForm()
    if form.validate_on_submit():
        if credentials.authenticate(account.name, form.current.data):
            credentials.set_password(account, form.password.data)
            access.sign_in(account)
            flash("Your password is changed, and your other devices are signed out.", "good")
            return redirect(url_for(".change_password"))
        form.current.errors.append("That is not your current password.")
    return render_template("accounts/account.html", form=form)
