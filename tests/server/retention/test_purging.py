"""What is deleted cannot be found in the bytes of the home's files, or of a backup."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from zipfile import ZipFile

import pytest
import time_machine
from sqlalchemy import text

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.retention.purging import purge_due
from replyguard_server.tables.comments import EarlierText, Flag, Visibility
from tests.dashboard.comments import add_channel, comment, listed, save
from tests.dashboard.people import client_of
from tests.upgrade.conftest import FIXTURES
from tests.upgrade.installation import Worker, command

# The index leaves out the start that a word shares with the one before, and keeps names as hexadecimal.
TRACES = [b"quetzalcoatl", b"xylophonist", b"@xylophonist"[4:].hex().encode()]


@pytest.fixture
def worker(any_app):
    any_app.config["WTF_CSRF_ENABLED"] = False
    with time_machine.travel(now()) as clock:
        yield Worker(any_app, clock)


def traces_in(content):
    return [trace for trace in TRACES if trace in content]


def stored_bytes(app):
    """Every file of a home or, on PostgreSQL, the files of the search indexes."""
    settings = app.config["SETTINGS"]
    if settings.uses_sqlite:
        return b"".join(file.read_bytes() for file in settings.home.iterdir())
    with app.app_context():
        db.session.execute(text("CHECKPOINT"))
        read = text("SELECT pg_read_binary_file(pg_relation_filepath(:name))")
        return b"".join(
            db.session.scalar(read, {"name": name}) for name in ("comment_words", "comment_authors")
        )


def backed_up_bytes(app, folder):
    command(app.config["SETTINGS"].home, "backup", folder / "backup.zip")
    with ZipFile(folder / "backup.zip") as archive:
        return archive.read("replyguard.db")


def doomed(channel, count, **columns):
    return [comment(channel, f"a quetzalcoatl {n}", author="@xylophonist", **columns) for n in range(count)]


def test_a_removed_channel_is_gone_at_once_and_then_leaves_no_trace(any_app, worker):
    removed, other = add_channel(any_app), add_channel(any_app, "Other", "UCother")
    staying, *_ = save(any_app, comment(other, "a lovely loaf"), *doomed(removed, 300))
    owner = client_of(any_app)

    page = owner.post("/channels/1/remove", data={"sure": "y"}, follow_redirects=True).text
    assert "is being deleted" in page and owner.get("/channels/1/review").status_code == 404
    again = add_channel(any_app)
    assert traces_in(stored_bytes(any_app))
    worker.run(minutes=2)

    assert traces_in(stored_bytes(any_app)) == []
    assert listed(owner.get(f"/channels/{again.id}/review?tab=all")) == []
    assert listed(owner.get("/channels/2/review?q=loaf&author=troll&kind=insult")) == [staying.id]


def test_expired_text_leaves_no_trace_however_often_text_expires(any_app, worker):
    channel = add_channel(any_app)
    staying = save(any_app, comment(channel, "a lovely loaf"))
    long_ago = now() - timedelta(days=31)
    edit = {"flag": Flag.ABUSIVE, "replaced_at": long_ago, "refreshed_at": long_ago}
    for count in (200, 1, 0):
        expired = doomed(
            channel, count, author_id="UCx", visibility=Visibility.DELETED, refreshed_at=long_ago
        )
        save(any_app, *expired, EarlierText(comment_id=staying.id, text="quetzalcoatl", **edit))
        worker.run(minutes=2)
        assert traces_in(stored_bytes(any_app)) == []
    assert listed(client_of(any_app).get("/channels/1/review?q=loaf")) == [staying.id]


def test_a_backup_made_before_the_purge_holds_no_erased_text(app, tmp_path):
    save(app, *doomed(add_channel(app), 3, author_id="UCx"))
    with app.app_context():
        db.session.execute(text("UPDATE comments SET text = NULL, author_name = NULL"))
        db.session.commit()
    assert traces_in(stored_bytes(app)) == TRACES
    assert traces_in(backed_up_bytes(app, tmp_path)) == []


def test_what_the_first_release_deleted_is_purged_after_the_upgrade(home, make_app):
    with ZipFile(FIXTURES / "sqlite/home.zip") as archive:
        archive.extractall(home)
    with closing(sqlite3.connect(home / "replyguard.db")) as database, database:
        database.execute("UPDATE comments SET text = 'a quetzalcoatl' WHERE channel_id = 2")
        database.execute("DELETE FROM comments WHERE channel_id = 2")
    app = make_app()
    assert traces_in(stored_bytes(app))
    with app.app_context():
        purge_due()
    assert traces_in(stored_bytes(app)) == []
