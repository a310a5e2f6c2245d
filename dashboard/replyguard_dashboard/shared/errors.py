"""Failures as pages, or as JSON for the dashboard's own scripts."""

from flask import Flask, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadRequest, HTTPException

from replyguard_dashboard.shared.access import is_from_script
from replyguard_dashboard.shared.security import is_page_request
from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db
from replyguard_server.storage_errors import storage_problem

TITLES = {
    400: "That did not work",
    403: "Not allowed",
    404: "Page not found",
    410: "Link no longer valid",
    413: "Too large",
    429: "Too many attempts",
    500: "Something went wrong",
}
EXPLANATIONS = {
    404: "The address may be mistyped, or what it showed has been removed.",
    405: "This address cannot be opened directly.",
    429: "Wait a few minutes, then try again.",
    500: "The fault is Replyguard's, and its log has the details. Try again in a moment.",
}


def init_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _show_error)
    app.register_error_handler(ReplyguardError, lambda error: _show_error(BadRequest(str(error))))
    app.register_error_handler(CSRFError, _show_stale_form)


def _show_stale_form(_error: CSRFError) -> ResponseReturnValue:
    message = "The page had expired. Reload it and try again."
    if current_app.config["SESSION_COOKIE_NAME"] not in request.cookies:
        message += " Replyguard needs a cookie, which takes HTTPS once REPLYGUARD_PUBLIC_URL is set."
    return _show_error(BadRequest(message))


def _show_error(error: HTTPException) -> ResponseReturnValue:
    if error.code is None or not is_page_request():
        return error
    db.session.rollback()
    cause = getattr(error, "original_exception", None)
    message = storage_problem(cause) or EXPLANATIONS.get(error.code, error.description)
    if error.code == 413:
        message = f"This page accepts at most {(request.max_content_length or 0) // 2**20} MB."
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    if is_from_script():
        return {"error": message}, error.code, headers
    # The navigation needs the database, which may be what failed.
    g.without_navigation = error.code >= 500
    page = render_template("error.html", title=TITLES.get(error.code, error.name), message=message)
    return page, error.code, headers
