"""Starts the product's web process."""

from contextlib import nullcontext

from replyguard.assembly import create_web_app
from replyguard.background import supervised
from replyguard.web_server import listen, run_web_server
from replyguard_dashboard import owner_setup_path
from replyguard_server.logs import configure_logs
from replyguard_server.settings import load_settings


def launch(host: str, port: int, *, with_worker: bool) -> None:
    settings = load_settings()
    with listen(host, port) as listener:
        configure_logs()
        app = create_web_app(settings, host)
        with app.app_context():
            path = owner_setup_path()
        welcome = ("Open this one-time link to create the owner's account:", path) if path else None
        with supervised(settings) if with_worker else nullcontext():
            run_web_server(app, listener, welcome)
