"""The one rate limiter, which the API and the sign-in pages share."""

from flask import Flask
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from replyguard_server.settings import Settings

REDIS_SCHEMES = ("redis://", "rediss://")
REDIS_TIMEOUT_SECONDS = 1

# While Redis is away, each process counts by itself, and goes back to Redis once it answers.
limiter = Limiter(
    get_remote_address,
    key_prefix="replyguard",
    in_memory_fallback_enabled=True,
    swallow_errors=True,
    storage_options={
        "socket_timeout": REDIS_TIMEOUT_SECONDS,
        "socket_connect_timeout": REDIS_TIMEOUT_SECONDS,
    },
)


def init_rate_limits(app: Flask) -> None:
    """Count in Redis when that is the broker. Otherwise one process serves all, so memory will do."""
    if "limiter" in app.extensions:
        return
    settings: Settings = app.config["SETTINGS"]
    broker = settings.broker_url.get_secret_value() if settings.broker_url else ""
    app.config["RATELIMIT_STORAGE_URI"] = broker if broker.startswith(REDIS_SCHEMES) else "memory://"
    limiter.init_app(app)
