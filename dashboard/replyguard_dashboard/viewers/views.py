from urllib.parse import urlsplit

from flask import flash, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from replyguard_dashboard.shared.access import optional_account, owner_only, public
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_with_link, take_new_link
from replyguard_dashboard.viewers.downloads import extension_zip
from replyguard_dashboard.viewers.forms import LinkForm
from replyguard_extension.bundles import Browser
from replyguard_server.api import tokens
from replyguard_server.api.access import is_direct_loopback, needs_token
from replyguard_server.database import storable
from replyguard_server.review.filters import LARGEST_ID
from replyguard_server.settings import current_settings, own_address

blueprint = feature_blueprint("viewers")


def _viewers_address() -> str:
    return own_address() + url_for("viewers.index")


def _is_exposed() -> bool:
    """Whether the extension refuses this server's address."""
    address = urlsplit(own_address())
    return address.scheme == "http" and address.hostname not in ("127.0.0.1", "localhost", "::1")


@blueprint.get("/viewers")
@public
def index() -> str:
    account = optional_account()
    return render_template(
        "viewers/index.html",
        address=_viewers_address(),
        needs_token=needs_token(),
        is_exposed=_is_exposed(),
        is_owner=account is not None and account.is_owner,
    )


@blueprint.get("/viewers/replyguard-<any(chrome, firefox):browser>.zip")
@public
def download(browser: str) -> ResponseReturnValue:
    return send_file(extension_zip(Browser(browser), current_settings().home), as_attachment=True)


@blueprint.route("/viewers/links", methods=["GET", "POST"])
@owner_only
def links() -> ResponseReturnValue:
    form = LinkForm()
    if form.validate_on_submit():
        token = tokens.issue_token(storable(form.name.data.strip()))
        # Browsers keep what follows # to themselves, so the token reaches no proxy's log.
        return redirect_with_link(f"{_viewers_address()}#token={token}")
    return render_template(
        "viewers/links.html",
        form=form,
        new_link=take_new_link(),
        links=tokens.connect_links(),
        is_local=is_direct_loopback(),
        is_exposed=_is_exposed(),
        is_open=current_settings().open_api,
    )


@blueprint.post(f"/viewers/links/<int(max={LARGEST_ID}):link_id>/revoke")
@owner_only
def revoke(link_id: int) -> ResponseReturnValue:
    tokens.revoke(link_id)
    flash("The link is revoked.", "good")
    return redirect(url_for("viewers.links"))
