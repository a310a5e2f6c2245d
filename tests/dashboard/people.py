"""Accounts, and clients signed in to them, without the cost of hashing a password in earnest."""

from flask import session
from werkzeug.security import generate_password_hash

from replyguard_dashboard.shared.access import sign_in
from replyguard_server.accounts.credentials import find_account, find_owner, name_key
from replyguard_server.database import db
from replyguard_server.tables.accounts import Account, Membership

PASSWORD = "plenty of quiet words"
QUICK_HASH = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")


def add_account(app, name, *, is_owner=False, channel=None, can_reject=False):
    with app.app_context():
        account = Account(name=name, name_key=name_key(name), password_hash=QUICK_HASH, is_owner=is_owner)
        db.session.add(account)
        db.session.flush()
        if channel:
            db.session.add(Membership(channel_id=channel.id, account_id=account.id, can_reject=can_reject))
        db.session.commit()
        return account


def session_cookie(app, name=None):
    """The name and value of a cookie that signs in as this account, or as the owner, made if missing."""
    with app.test_request_context():
        account = find_account(name) if name else find_owner() or add_account(app, "Olive", is_owner=True)
        sign_in(account)
        value = app.session_interface.get_signing_serializer(app).dumps(dict(session))
    return app.config["SESSION_COOKIE_NAME"], value


def client_of(app, name=None):
    client = app.test_client()
    client.set_cookie(*session_cookie(app, name))
    return client
