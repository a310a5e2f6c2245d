"""The JSON API under /api/v1. It stores and logs no text."""

from flask import Flask

from replyguard_server.api.errors import answer_routing_error
from replyguard_server.api.routes import blueprint
from replyguard_server.rate_limits import init_rate_limits


def init_api(app: Flask) -> None:
    init_rate_limits(app)
    app.before_request(answer_routing_error)
    app.register_blueprint(blueprint)
