import pytest
from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.database.encryption import write_secret
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.installation import StoredSecret
from replyguard_server.youtube import quota
from replyguard_server.youtube.client import YouTube


def committed(column):
    with db.engine.connect() as connection:
        return set(connection.scalars(select(column)))


def test_only_the_outermost_transaction_commits(any_app):
    with any_app.app_context():
        write_secret("alone", "a token")
        assert committed(StoredSecret.name) == {"alone"}
        with pytest.raises(ZeroDivisionError), transaction():
            write_secret("before a failure", "a token")
            raise ZeroDivisionError
        with transaction():
            write_secret("nested", "a token")
            assert committed(StoredSecret.name) == {"alone"}
        assert committed(StoredSecret.name) == {"alone", "nested"}


def test_a_youtube_call_is_charged_without_committing_the_callers_session(standin, app):
    with app.app_context():
        db.session.add(Channel(title="Not saved"))
        YouTube().videos(["a"])
        db.session.rollback()
        assert (committed(Channel.title), quota.usage().used) == (set(), 1)
        with pytest.raises(RuntimeError, match="transaction"), transaction():
            YouTube().videos(["a"])
        assert standin.quota_used == 1
