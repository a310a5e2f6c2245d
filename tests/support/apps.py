from contextlib import contextmanager

from replyguard.assembly import create_web_app
from replyguard_server.database import db
from replyguard_server.settings import Settings

SECRET_KEY = "a key for tests, and for nothing else"


@contextmanager
def open_app(home, **settings):
    """The whole Flask app on this home. No app context is pushed, so that each request gets its own."""
    app = create_web_app(Settings(_env_file=None, home=home, **settings))
    try:
        yield app
    finally:
        with app.app_context():
            db.engine.dispose()
