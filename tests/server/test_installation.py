"""Settings, migrations, health and logs."""

import json
import logging
import mimetypes
import re
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import time_machine
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from replyguard_detector.errors import ReplyguardError
from replyguard_server import health
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.logs import configure_logs
from replyguard_server.settings import load_settings
from replyguard_server.tables.base import Base
from tests.support.apps import SECRET_KEY
from tests.support.processes import free_port


def test_the_migrations_make_the_tables_that_the_code_describes(any_app):
    def described(name, *_):
        # Search structures are made by SQL of their own, for each database.
        return not re.search("^words$|comment_words|comment_authors", name or "")

    with any_app.app_context(), db.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": described})
        assert compare_metadata(context, Base.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(app, make_app):
    with app.app_context():
        db.session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        db.session.commit()
    with pytest.raises(ReplyguardError, match="newer Replyguard"):
        make_app()


def test_an_old_sqlite_is_refused_with_the_version_needed(make_app, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    with pytest.raises(ReplyguardError, match=r"needs 3\.35 or newer"):
        make_app()


def test_scripts_keep_their_type_whatever_the_system_says(make_app):
    mimetypes.add_type("text/plain", ".js")
    with make_app().test_client().get("/shared/static/page.js") as script:
        assert script.mimetype == "text/javascript"


def test_an_unreachable_database_is_named_without_its_password(make_app):
    with pytest.raises(ReplyguardError, match="Cannot open the database") as error:
        make_app(database_url=f"postgresql://me:hunter2@127.0.0.1:{free_port()}/x", secret_key=SECRET_KEY)
    assert "hunter2" not in str(error.value)


def test_the_key_is_generated_once_and_kept_private(make_app, home):
    assert make_app().secret_key == make_app().secret_key
    assert (home / "secret_key").stat().st_mode & 0o077 == 0


def test_a_dotenv_file_saved_by_notepad_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes(
        b"\xef\xbb\xbfREPLYGUARD_PUBLIC_URL=https://example.org/ \r\nREPLYGUARD_MODEL=\r\n"
    )
    settings = load_settings()
    assert (settings.public_url, settings.model) == ("https://example.org", None)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"public_url": "example.org"}, "REPLYGUARD_PUBLIC_URL is not valid"),
        ({"secret_key": "hunter2"}, "REPLYGUARD_SECRET_KEY is not valid"),
        ({"database_url": "postgresql://me:hunter2@db/x"}, "REPLYGUARD_SECRET_KEY is required"),
    ],
)
def test_a_wrong_setting_is_named_but_not_quoted(given, message):
    with pytest.raises(ReplyguardError, match=message) as error:
        load_settings(**given)
    assert "hunter2" not in str(error.value)


def test_health_and_the_heartbeat_tell_a_stalled_worker_from_a_quiet_one(make_app, cleanup):
    beats = []

    class Monitor(BaseHTTPRequestHandler):
        def do_GET(self):
            beats.append(self.path)
            self.send_response(204)
            self.end_headers()

    monitor = cleanup.enter_context(HTTPServer(("127.0.0.1", 0), Monitor))
    Thread(target=monitor.serve_forever).start()
    cleanup.callback(monitor.shutdown)
    app = make_app(heartbeat_url=f"http://127.0.0.1:{monitor.server_port}/ping")

    def state_after(job, all_jobs=("scanning", "scoring")):
        with app.app_context():
            health.record_heartbeat(job, all_jobs)
            health.send_heartbeat()
        client = app.test_client()
        return client.get("/healthz").json["worker"], client.get("/healthz/worker").status_code, len(beats)

    assert state_after("scanning") == ("working", 200, 1)
    with time_machine.travel(now() + timedelta(minutes=6)):
        assert state_after("scoring") == ("stalled", 503, 1)
        assert state_after("scanning") == ("working", 200, 2)
    with time_machine.travel(now() + timedelta(minutes=12)):
        assert state_after("renamed", ["renamed", "scoring"]) == ("stalled", 503, 2)
        assert state_after("scoring", ["renamed", "scoring"]) == ("working", 200, 3)


def test_logs_are_json_without_secrets(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    configure_logs()
    try:
        raise OSError("GET /v3/comments?part=id&key=hunter2&alt=json through redis://:hunter2@cache/0")
    except OSError:
        logging.getLogger("googleapiclient").exception("failed")
    entry = json.loads(capsys.readouterr().err)
    assert (entry["event"], entry["level"]) == ("failed", "error")
    assert "&key=REDACTED&alt=json through redis://:REDACTED@cache" in entry["exception"]
