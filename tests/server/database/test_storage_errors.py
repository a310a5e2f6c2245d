import logging
import sqlite3
from contextlib import closing

from sqlalchemy import event

from replyguard_server.database import db
from replyguard_server.logs import configure_logs
from tests.cli.outcomes import failure
from tests.dashboard.comments import add_channel, comment, save
from tests.dashboard.people import client_of


def test_a_damaged_database_is_named_by_pages_and_commands(app, home, replyguard, tmp_path):
    save(app, comment(add_channel(app), "you idiot"))
    owner = client_of(app)
    with app.app_context():
        db.engine.dispose()
    with closing(sqlite3.connect(home / "replyguard.db")) as database:
        [page] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'comments'").fetchone()
        [size] = database.execute("PRAGMA page_size").fetchone()
    with (home / "replyguard.db").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))

    assert "The database is damaged" in owner.get("/channels/1/review").text
    for command in [("export",), ("backup", tmp_path / "backup.zip")]:
        assert "The database is damaged" in failure(replyguard(*command))
    assert not (tmp_path / "backup.zip").exists()


def test_a_full_disk_is_named_on_the_page_and_in_the_log(app, capsys, monkeypatch):
    app.config["WTF_CSRF_ENABLED"] = False
    ids = [
        each.id for each in save(app, *(comment(channel, "idiot") for channel in [add_channel(app)] * 300))
    ]
    owner = client_of(app)
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(app.logger, "handlers", [])
    configure_logs()
    with app.app_context():
        db.engine.dispose()
        # SQLite answers as on a full disk when the file may not grow.
        event.listen(db.engine, "connect", lambda database, _: database.execute("PRAGMA max_page_count=1"))

    answer = owner.post("/channels/1/decisions", data={"action": "keep", "ids": ids})
    assert (answer.status_code, "The disk is full" in answer.text) == (500, True)
    log = capsys.readouterr().err
    assert "The disk is full" in log and "Traceback" not in log
