from datetime import timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from replyguard.main import main
from replyguard_server.database import db
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from tests.server.site import INSULT, KIND, ago, fill
from tests.support.processes import environment, free_port


@pytest.fixture
def video(standin):
    channel = standin.add_channel("Kettle", "@kettle")
    return standin.add_video(channel, "Bicycles", ago(days=30), id="-h345678901")


@pytest.fixture
def scan(home, settings, tmp_path, monkeypatch):
    """Run the command in this process, which has the model loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("replyguard_server.logs.configure_logs", lambda: None)
    return lambda *arguments, **changes: CliRunner().invoke(
        main, ["scan", *arguments], env=environment(home, **settings | changes), catch_exceptions=False
    )


@pytest.fixture
def stored(app):
    def read(column=StoredComment.youtube_id):
        with app.app_context():
            return sorted(db.session.scalars(select(column)))

    return read


def test_a_scan_prints_a_summary_and_a_second_reads_only_what_changed(
    standin, video, replyguard, scan, stored
):
    threads = fill(standin, video, 350)
    for _ in range(7):
        standin.add_reply(threads[0], INSULT)
    first = replyguard("scan", "https://www.youtube.com/@kettle/videos")
    assert (first.returncode, "357 stored" in first.stdout, "Abusive: 7 " in first.stdout) == (0, True, True)
    assert standin.api_key not in first.stdout + first.stderr

    assert "Quota: 3 units" in scan("@kettle").stdout
    standin.add_reply(threads[200], KIND)
    assert "Quota: 5 units" in scan("@kettle").stdout
    assert (stored(), stored(Channel.watched)) == (sorted(standin.comments), [False])
    assert all(stored(StoredComment.model_version))


def test_a_video_is_scanned_alone_and_a_full_scan_finds_old_edits(standin, video, scan, stored):
    threads = fill(standin, video, 150)
    standin.add_comment(standin.add_video(standin.videos[video].channel.id), KIND)
    assert "Bicycles (Kettle)" in scan(video).stdout
    standin.edit(threads[0], INSULT)
    assert "Abusive: 1 " in scan("--full", video, "--watch").stdout
    assert (stored(), stored(Channel.watched)) == (sorted(threads), [True])


@pytest.mark.parametrize("target", ["@kettle", "-h345678901"])
def test_a_scan_cut_short_by_the_quota_keeps_its_work_and_resumes(standin, video, scan, stored, target):
    threads = fill(standin, video, 650)
    standin.quota_limit = 7
    cut = scan(target)
    assert (cut.exit_code, "quota" in cut.stderr, all(stored(StoredComment.model_version))) == (1, True, True)
    assert 0 < len(stored()) < 650
    standin.quota_limit = None
    standin.add_reply(threads[-101], KIND)
    standin.fail_next("backendError", method="commentThreads.list")
    assert scan(target).exit_code == 0
    assert stored() == sorted(standin.comments)
    assert standin.calls["commentThreads.list"] <= 7 + 2 + 4


def test_a_video_that_cannot_be_read_is_named_and_the_rest_is_stored(
    standin, video, scan, stored, monkeypatch
):
    monkeypatch.setattr("replyguard_server.channels.one_scan.LONGEST_WAIT", timedelta(seconds=1.2))
    threads = fill(
        standin, standin.add_video(standin.videos[video].channel.id, published_at=ago(days=90)), 120
    )
    standin.faults.broken_from[video] = 0
    result = scan("@kettle")
    assert (result.exit_code, stored()) == (1, sorted(threads))
    assert f"video {video}" in result.stderr


@pytest.mark.parametrize(
    ("target", "changes", "words"),
    [
        ("@nobody", {}, "no public channel '@nobody'. Check"),
        ("youtu.be/aaaaaaaaaaa", {}, "no public video"),
        ("https://example.com/a", {}, "is not a YouTube channel or video"),
        ("@kettle", {"youtube_api_key": "wrong-secret"}, "does not accept the API key"),
        ("@kettle", {"youtube_api_key": None}, "set REPLYGUARD_YOUTUBE_API_KEY"),
        ("@kettle", {"youtube_api_url": "closed"}, "Check the network connection"),
    ],
)
def test_bad_input_gets_one_line_with_cause_and_remedy(standin, video, scan, target, changes, words):
    if "youtube_api_url" in changes:
        changes = {"youtube_api_url": f"http://127.0.0.1:{free_port()}"}
    result = scan(target, **changes)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert words in result.stderr
    assert "wrong-secret" not in result.stderr
    assert standin.api_key not in result.stderr
