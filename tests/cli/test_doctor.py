from sqlalchemy import text

from replyguard.standin.oauth import connect_channel
from replyguard_server.database import db
from replyguard_server.scanning.watching import watch
from tests.support.processes import free_port


def findings(result):
    return {line[6:15].strip(): line.startswith("ok") for line in result.stdout.splitlines()}


def test_doctor_passes_a_sound_installation_and_names_each_fault(app, standin, replyguard, redis_url):
    with app.app_context():
        connect_channel(standin.oauth, watch(standin.add_channel()))
    sound = replyguard("doctor", broker_url=redis_url)
    assert findings(sound) == dict.fromkeys(
        ["model", "broker", "database", "worker", "API key", "token"], True
    )
    assert sound.returncode == 0

    standin.fail_next("authError", times=9, method="channels.list")
    broken = replyguard("doctor", model="nowhere", broker_url=f"redis://:hunter2@127.0.0.1:{free_port()}")
    assert {subject for subject, well in findings(broken).items() if not well} >= {"model", "broker", "token"}
    assert broken.returncode == 1
    assert "hunter2" not in broken.stdout + broken.stderr


def test_doctor_needs_no_key_beside_a_connection_and_finds_zeroed_pages(app, home, standin, replyguard):
    with app.app_context():
        connect_channel(standin.oauth, watch(standin.add_channel()))
        page = db.session.scalar(text("SELECT rootpage FROM sqlite_master WHERE name = 'earlier_texts'"))
        size = db.session.scalar(text("PRAGMA page_size"))
        db.session.remove()
        db.engine.dispose()
    assert replyguard("doctor", youtube_api_key="").returncode == 0

    with (home / "replyguard.db").open("r+b") as database:
        database.seek((page - 1) * size)
        database.write(bytes(size))
    damaged = replyguard("doctor")
    assert (findings(damaged)["database"], "is damaged" in damaged.stdout) == (False, True)
