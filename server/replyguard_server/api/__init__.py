"""The JSON API under /api/v1, and its twin in Perspective's format. They store and log no text."""

from flask import Blueprint, Flask, Response, request
from werkzeug.exceptions import HTTPException

from replyguard_server.api import errors, routes
from replyguard_server.api.access import allow_named_origins, refuse_other_origins
from replyguard_server.api.perspective import errors as perspective_errors
from replyguard_server.api.perspective import routes as perspective_routes
from replyguard_server.rate_limits import init_rate_limits

_PERSPECTIVE_PATHS = ("/v1alpha1/", "/$discovery/")

blueprint = Blueprint("api", __name__)
# Before the rate limit, so that a web page cannot use up a viewer's allowance.
blueprint.before_request(refuse_other_origins)
blueprint.after_request(allow_named_origins)
blueprint.register_blueprint(routes.blueprint)
blueprint.register_blueprint(perspective_routes.blueprint)


def init_api(app: Flask) -> None:
    init_rate_limits(app)
    app.before_request(_answer_routing_error)
    app.register_blueprint(blueprint)


def is_api_request() -> bool:
    return request.path.startswith(("/api/", *_PERSPECTIVE_PATHS))


def _answer_routing_error() -> Response | None:
    """A wrong path or method belongs to no blueprint, so the blueprint's handler never sees it."""
    if not (isinstance(request.routing_exception, HTTPException) and is_api_request()):
        return None
    if request.path.startswith(_PERSPECTIVE_PATHS):
        return perspective_errors.answer_error(request.routing_exception)
    return errors.answer_error(request.routing_exception)
