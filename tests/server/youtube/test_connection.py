import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from sqlalchemy import func, select

from replyguard_detector.errors import ReplyguardError
from replyguard_server.alerts.settings import add_address
from replyguard_server.channels.removal import remove_channel, remove_due
from replyguard_server.database import db
from replyguard_server.rules.authors import set_standing
from replyguard_server.tables.base import Base
from replyguard_server.tables.rules import Standing
from replyguard_server.youtube import oauth
from replyguard_server.youtube.connection import check_token, connect, connection_of, credentials_for
from tests.cli.outcomes import failure
from tests.server.scene import OLIVE, Scene
from tests.support.processes import free_port

CALLBACK = "http://127.0.0.1:8740/oauth/callback"


def consent(choice=0):
    """Go to the consent page, pick a channel, and return what the callback would get."""
    url, attempt = oauth.begin(CALLBACK)
    links = re.findall('href="(http[^"]+)"', requests.get(url, timeout=10).text)
    return attempt, dict(parse_qsl(urlsplit(html.unescape(links[choice])).query))


def test_consent_gives_a_token_that_works_and_is_encrypted_at_rest(scene, home):
    grant = oauth.exchange(*consent())
    connect(scene.channel, grant, OLIVE)
    check_token(scene.channel)
    assert credentials_for(scene.channel.id).refresh_token == grant.refresh_token
    stored = b"".join(path.read_bytes() for path in home.glob("replyguard.db*"))
    assert b"Kitchen Science" in stored
    for secret in (grant.refresh_token, grant.client_secret):
        assert secret.encode() not in stored
        assert secret not in repr(grant)


def test_an_answer_with_another_state_or_verifier_or_a_used_code_is_refused(scene):
    attempt, answer = consent()
    with pytest.raises(ReplyguardError, match="another sign-in"):
        oauth.exchange(attempt, answer | {"state": "other"})
    for used in (attempt._replace(code_verifier="x" * 64), attempt):
        with pytest.raises(ReplyguardError, match="did not complete"):
            oauth.exchange(used, answer)


def test_a_cancelled_or_narrowed_consent_says_so(scene):
    with pytest.raises(ReplyguardError, match="not allowed"):
        oauth.exchange(*consent(-1))
    scene.standin.oauth.scope = "openid"
    with pytest.raises(ReplyguardError, match="no permission to moderate"):
        oauth.exchange(*consent())


def test_a_token_for_another_channel_is_not_kept(scene):
    other = Scene(scene.standin, handle="@other", connected=False)
    with pytest.raises(ReplyguardError, match="pick that channel"):
        connect(other.channel, oauth.exchange(*consent(0)), OLIVE)
    assert connection_of(other.channel.id) is None


def test_a_wrong_client_does_not_replace_the_saved_one(scene):
    saved = oauth.saved_client()
    for client, cause in [
        ((saved.client_id, "wrong"), "does not accept"),
        (("secret", "id"), "not a client ID"),
    ]:
        with pytest.raises(ReplyguardError, match=cause):
            oauth.save_client(oauth.OAuthClient(*client))
    assert oauth.saved_client() == saved


def test_checking_a_revoked_token_asks_for_a_reconnection_and_logs_it_once(scene):
    scene.standin.oauth.revoke(scene.channel.youtube_id)
    for _ in range(2):
        with pytest.raises(ReplyguardError, match="Reconnect"):
            check_token(scene.channel)
    assert scene.log()[1:] == [("Replyguard", "The connection with Google stopped working")]


def test_a_start_without_the_secret_key_is_refused_and_harms_nothing(scene, replyguard, home, tmp_path):
    key = (home / "secret_key").rename(tmp_path / "key")
    for command in [("web", "--port", free_port()), ("backup", tmp_path)]:
        assert "secret key is missing" in failure(replyguard(*command))
    assert "not the one" in failure(replyguard("scan", "@kitchen", secret_key="another key altogether"))
    assert replyguard("export").returncode == 0
    assert not (home / "secret_key").exists()

    key.rename(home / "secret_key")
    assert "nothing was forgotten" in failure(replyguard("forget-secrets", "--yes"))
    check_token(scene.channel)


def test_after_the_key_is_lost_the_secrets_can_be_forgotten(scene, replyguard, make_app):
    comment, new_key = scene.post(), "another key altogether"
    add_address(scene.channel.id, "json://127.0.0.1/unused", OLIVE)
    assert replyguard("forget-secrets", "--yes", secret_key=new_key).returncode == 0
    with make_app(secret_key=new_key).app_context():
        assert (credentials_for(scene.channel.id), oauth.saved_client()) == (None, None)
        assert scene.fresh(comment).text == "some words"


@pytest.mark.parametrize(
    "root, allowed",
    [
        ("http://127.0.0.1:8740", True),
        ("http://localhost:8740", True),
        ("http://[::1]:8740", True),
        ("https://guard.example.org", True),
        ("http://guard.example.org", False),
        ("https://192.168.1.20", False),
        ("https://laptop.local", False),
    ],
)
def test_redirect_addresses_are_judged_as_google_does(root, allowed):
    assert oauth.google_allows(root + "/oauth/callback") is allowed


def test_disconnecting_revokes_the_token_and_deletes_that_channels_data_alone(any_scene):
    scene = any_scene
    other = Scene(scene.standin, handle="@other")
    kept, held = other.post(), scene.post()
    scene.decide("hold", held)
    scene.settle()
    set_standing(scene.channel, held.author_id, Standing.BLOCKED, OLIVE)
    add_address(scene.channel.id, "json://127.0.0.1/unused", OLIVE)
    scene.post(kinds=["threat"], live=True)
    scene.decide("hold", unsent := scene.post())
    assert remove_channel(scene.channel)
    scene.settle()
    assert scene.on_youtube(unsent) == "published"
    while remove_due():
        pass
    assert list(scene.standin.oauth.refresh_tokens.values()) == [other.channel.youtube_id]
    for table in Base.metadata.tables.values():
        if "channel_id" in table.c:
            left = select(func.count()).where(table.c.channel_id == scene.channel.id)
            assert db.session.scalar(left) == 0, table.name
    assert (scene.on_youtube(held), other.fresh(kept).text) == ("held", "some words")
