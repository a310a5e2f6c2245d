"""Helpers for views."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, flash, redirect, request, session, url_for
from werkzeug import Response
from wtforms import Field

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db
from replyguard_server.tables.channels import Channel


def feature_blueprint(name: str) -> Blueprint:
    """The blueprint that serves a feature folder's templates and static files."""
    blueprint = Blueprint(
        name,
        f"replyguard_dashboard.{name}",
        template_folder="templates",
        # The address mirrors the folders, so that relative imports work for the browser and the type checker.
        static_url_path=f"/{name}/static",
    )
    if Path(blueprint.root_path, "static").is_dir():
        blueprint.static_folder = "static"
    return blueprint


def require_youtube(channel: Channel) -> None:
    if channel.imported:
        abort(400, "These comments were imported from a file, so this page does not apply to them.")


@contextmanager
def showing_errors(field: Field | None = None) -> Iterator[None]:
    """Catch a ReplyguardError, roll back, and show its message by the field or at the top of the page."""
    try:
        yield
    except ReplyguardError as error:
        db.session.rollback()
        if field is None:
            flash(str(error), "danger")
        else:
            field.errors = [str(error)]


def redirect_to(endpoint: str, success: str | None = None, **values: Any) -> Response:
    if success:
        flash(success, "good")
    return redirect(url_for(endpoint, **values))


def redirect_with_link(link: str) -> Response:
    """Show a new secret link on this page after a redirect, so that reloading makes no second one."""
    session["new_link"] = {request.path: link}
    return redirect(request.script_root + request.path)


def take_new_link() -> str | None:
    link: str | None = session.pop("new_link", {}).get(request.path)
    return link
