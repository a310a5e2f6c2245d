"""The blueprint, and what its views share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, abort, flash, redirect, url_for
from werkzeug import Response
from wtforms import Field

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db
from replyguard_server.tables.channels import Channel

blueprint = Blueprint(
    "manage", __name__, template_folder="templates", static_folder="static", static_url_path="/static/manage"
)


def require_youtube(channel: Channel) -> None:
    if channel.imported:
        abort(400, "These comments were imported from a file, so this page does not apply to them.")


@contextmanager
def showing_errors(field: Field | None = None) -> Iterator[None]:
    """Go on after a failure that the user can mend, and show it by the field or at the top of the page."""
    try:
        yield
    except ReplyguardError as error:
        db.session.rollback()
        if field is None:
            flash(str(error), "danger")
        else:
            field.errors = [str(error)]


def go_to(page: str, good_news: str | None = None, **values: Any) -> Response:
    if good_news:
        flash(good_news, "good")
    return redirect(url_for(f"manage.{page}", **values))
