import pytest

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db, encryption
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import Settings
from replyguard_server.transfer.backup import restore_backup, write_backup
from tests.cli.outcomes import failure
from tests.support.apps import open_app


def test_a_backup_taken_during_a_write_restores_with_its_secrets(any_app, replyguard, request, tmp_path):
    with any_app.app_context():
        encryption.write_secret("committed", "a token")
    with any_app.app_context(), transaction():
        encryption.write_secret("under way", "not yet")
        db.session.flush()
        backup = tmp_path / replyguard("backup", tmp_path / "backups").stdout.strip()
    assert backup.parent == tmp_path / "backups"
    assert backup.stat().st_mode & 0o077 == 0
    assert "already" in failure(replyguard("restore", backup))

    old = any_app.config["SETTINGS"]
    new = (
        {}
        if old.uses_sqlite
        else {"database_url": request.getfixturevalue("create_database")(), "secret_key": old.key}
    )
    assert replyguard("restore", backup, **new, home=tmp_path / "new").returncode == 0
    with open_app(tmp_path / "new", **new) as restored, restored.app_context():
        assert (encryption.read_secret("committed"), encryption.read_secret("under way")) == ("a token", None)


def test_a_wrong_key_or_a_damaged_file_restores_nothing(app, tmp_path):
    write_backup(app.config["SETTINGS"], backup := tmp_path / "backup.zip")
    other = Settings(home=tmp_path / "new", secret_key="another key, long enough")
    with pytest.raises(ReplyguardError, match="another key"):
        restore_backup(other, backup)
    backup.write_bytes(backup.read_bytes()[:-30])
    with pytest.raises(ReplyguardError, match="damaged"):
        restore_backup(other, backup)
    assert list(other.home.iterdir()) == []


def test_a_restore_refuses_a_leftover_journal_and_keeps_an_earlier_key(app, replyguard, tmp_path):
    write_backup(app.config["SETTINGS"], backup := tmp_path / "backup.zip")
    (new := tmp_path / "new").mkdir()
    (new / "secret_key").write_text("an earlier key")
    (new / "replyguard.db-wal").write_bytes(b"another database's pages")
    assert "replyguard.db-wal exists" in failure(replyguard("restore", backup, home=new))
    assert not (new / "replyguard.db").exists()

    (new / "replyguard.db-wal").unlink()
    assert replyguard("restore", backup, home=new).returncode == 0
    assert [file.read_text() for file in sorted(new.glob("secret_key*"))] == [
        app.secret_key,
        "an earlier key",
    ]
