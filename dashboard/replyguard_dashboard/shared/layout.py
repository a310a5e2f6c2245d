"""What every page has around its content, and the filters that templates use."""

import mimetypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import Flask, current_app, g, session

from replyguard_dashboard.shared import comment_text
from replyguard_dashboard.shared.access import optional_account
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_server.accounts.members import channels_of
from replyguard_server.channels.notices import banner_for
from replyguard_server.tables.accounts import Account
from replyguard_server.tables.channels import Channel
from replyguard_server.wording import counted


@dataclass
class Navigation:
    account: Account
    channels: Sequence[Channel]
    channel: Channel | None


def init_layout(app: Flask) -> None:
    # On Windows the types come from the registry, where other programs may have set them to text/plain.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)
    app.register_blueprint(feature_blueprint("shared"))
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(number=number, plural=counted)
    app.jinja_env.globals.update(
        navigation=navigation, banner_for=banner_for, demo=app.config["SETTINGS"].demo
    )
    app.jinja_env.filters.update(comment_text.FILTERS)
    app.url_defaults(_fill_in_channel)


def navigation() -> Navigation | None:
    """The account's channels, with the one it looked at last. None while signed out."""
    account = None if g.get("without_navigation") else optional_account()
    if account is None:
        return None
    channels = channels_of(account)
    visited = [channel for channel in channels if channel.id == session.get("channel_id")]
    return Navigation(account, channels, next(iter(visited or channels), None))


def number(value: float) -> str:
    return f"{value:,.0f}"


def _fill_in_channel(endpoint: str, values: dict[str, Any]) -> None:
    if "channel" in g and current_app.url_map.is_endpoint_expecting(endpoint, "channel_id"):
        values.setdefault("channel_id", g.channel.id)
