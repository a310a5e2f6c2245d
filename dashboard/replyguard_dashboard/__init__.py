"""Pages for owners and moderators."""

from importlib import import_module
from importlib.util import find_spec

from flask import Blueprint, Flask

from replyguard_dashboard.errors import init_errors
from replyguard_dashboard.layout import init_layout
from replyguard_dashboard.security import init_security
from replyguard_dashboard.views.accounts import demo_sign_in_path, owner_setup_path

__all__ = ["demo_sign_in_path", "init_dashboard", "owner_setup_path"]

PARTS = [
    "views.accounts",
    "views.home",
    "views.members",
    "views.overview",
    "views.pages",
    "views.profiles",
    "views.review",
    "views.decisions",
    "views.evidence",
    "manage",
    "transfer",
    "viewers",
]


def init_dashboard(app: Flask) -> None:
    init_security(app)
    init_layout(app)
    init_errors(app)
    app.register_blueprint(
        Blueprint("dashboard", __name__, template_folder="templates", static_folder="static")
    )
    for part in PARTS:
        if (spec := find_spec(f"{__name__}.{part}")) and spec.origin:  # TEMP
            app.register_blueprint(import_module(f"{__name__}.{part}").blueprint)
