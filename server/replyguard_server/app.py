"""The Flask app factory."""

from flask import Flask
from sqlalchemy.exc import ArgumentError

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db
from replyguard_server.database.encryption import key_fits
from replyguard_server.database.migrations import migrate
from replyguard_server.settings import Settings


def create_app(settings: Settings, *, needs_key: bool = True) -> Flask:
    """An app with settings and an up-to-date database, and no routes yet.

    Only work that reads no stored secret may do without the right key.
    """
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    app = Flask("replyguard", static_folder=None)
    app.config.update(
        SETTINGS=settings,
        SQLALCHEMY_DATABASE_URI=settings.database,
        # Parameters hold comment text and tokens, which must stay out of error logs.
        SQLALCHEMY_ENGINE_OPTIONS={"hide_parameters": True, "pool_pre_ping": not settings.uses_sqlite},
    )
    try:
        db.init_app(app)
    except (ArgumentError, ValueError):
        raise ReplyguardError(
            "REPLYGUARD_DATABASE_URL is not valid. Write it as postgresql://USER:PASSWORD@HOST/NAME."
        ) from None
    with app.app_context():
        migrate()
        if key_fits():
            app.secret_key = settings.key
        elif needs_key:
            raise ReplyguardError(
                "The secret key is missing, or is not the one that encrypted the stored tokens. "
                f"{settings.key_remedy} If it is lost for good, run `replyguard forget-secrets`."
            )
    return app
