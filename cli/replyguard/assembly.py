"""Puts the web app together from its parts."""

from flask import Flask

from replyguard_dashboard import init_dashboard
from replyguard_server import health
from replyguard_server.api import init_api
from replyguard_server.app import create_app
from replyguard_server.settings import Settings


def create_web_app(settings: Settings, host: str = "127.0.0.1") -> Flask:
    app = create_app(settings)
    app.config["LISTEN_HOST"] = host
    app.register_blueprint(health.blueprint)
    init_api(app)
    init_dashboard(app)
    return app
