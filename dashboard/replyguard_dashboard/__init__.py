"""Pages for owners and moderators."""

from flask import Blueprint, Flask

from replyguard_dashboard import manage, transfer, viewers
from replyguard_dashboard.errors import init_errors
from replyguard_dashboard.layout import init_layout
from replyguard_dashboard.security import init_security
from replyguard_dashboard.views import (
    accounts,
    decisions,
    evidence,
    home,
    members,
    overview,
    pages,
    profiles,
    review,
)
from replyguard_dashboard.views.accounts import demo_sign_in_path, owner_setup_path

__all__ = ["demo_sign_in_path", "init_dashboard", "owner_setup_path"]

PARTS = [
    accounts,
    decisions,
    evidence,
    home,
    manage,
    members,
    overview,
    pages,
    profiles,
    review,
    transfer,
    viewers,
]


def init_dashboard(app: Flask) -> None:
    init_security(app)
    init_layout(app)
    init_errors(app)
    app.register_blueprint(
        Blueprint("dashboard", __name__, template_folder="templates", static_folder="static")
    )
    for part in PARTS:
        app.register_blueprint(part.blueprint)
