import sqlite3
from contextlib import closing
from zipfile import ZipFile

from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.rules.changes import consents
from replyguard_server.rules.flagging import rules_for
from replyguard_server.settings import DATABASE_FILE
from tests.support.apps import open_app
from tests.upgrade.conftest import FIXTURES


def test_a_consent_to_holding_clear_abuse_covers_all_abuse_and_nothing_more(home):
    with ZipFile(FIXTURES / "sqlite" / "home.zip") as archive:
        archive.extractall(home)
    with closing(sqlite3.connect(home / DATABASE_FILE)) as database, database:
        database.execute(
            "INSERT INTO hold_consents (channel_id, rule, given_by, given_at) "
            "VALUES (1, 'abuse', 'Pat', '2026-12-01 12:00:00.000000')"
        )
    with open_app(home) as app, app.app_context():
        rules = rules_for(1)
        assert rules.holds == ALL_ABUSE | {"blocked_word", "blocked_author"}
        assert (rules.ignored, rules.owner_names, rules_for(3).holds) == ({"profanity", "link"}, (), set())
        assert {rule for rule, consent in consents(1).items() if consent.given_by == "Pat"} == ALL_ABUSE
