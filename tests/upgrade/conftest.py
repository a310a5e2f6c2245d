import json
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
import time_machine

from replyguard.standin import StandIn
from replyguard_server.youtube import connection
from tests.support.apps import open_app
from tests.support.services import find_program
from tests.upgrade.installation import command, webhook

FIXTURES = Path(__file__).parent / "0.1.0"


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param


@pytest.fixture(params=["home", "backup"])
def source(request):
    return request.param


@pytest.fixture
def facts(database):
    return json.loads((FIXTURES / database / "facts.json").read_text())


@pytest.fixture
def clock(facts):
    """Ten minutes after the release stopped, whatever today's date."""
    with time_machine.travel(datetime.fromisoformat(facts["written_at"]) + timedelta(minutes=10)) as clock:
        yield clock


@pytest.fixture
def youtube(facts, clock):
    """YouTube and Google as the release left them."""
    state, youtube = facts["youtube"], StandIn()
    youtube.api_key, youtube.oauth.refresh_tokens = state["api_key"], state["refresh_tokens"]
    youtube.oauth.client_id, youtube.oauth.client_secret = state["oauth_client"]
    for channel in state["channels"]:
        youtube.add_channel(*channel)
    for channel, title, second, id in state["videos"]:
        youtube.add_video(channel, title, datetime.fromtimestamp(second, UTC), id)
    for place, text, author, second, id, status in state["comments"]:
        add = youtube.add_comment if place in youtube.videos else youtube.add_reply
        youtube.set_status(add(place, text, author, datetime.fromtimestamp(second, UTC), id), status)
    # Credentials are cached by the stored grant, and hold the address of an earlier test's stand-in.
    connection._shared_credentials.cache_clear()
    with youtube:
        yield youtube


@pytest.fixture
def alerts(youtube):
    with webhook(youtube) as messages:
        yield messages


@pytest.fixture
def app(database, source, youtube, alerts, home, tmp_path, request):
    """Today's code, started on what the release stored."""
    backup, settings = FIXTURES / database / "backup.zip", {}
    if database == "postgresql":
        with ZipFile(backup) as archive:
            key, dump = archive.read("secret_key").decode(), archive.extract("replyguard.pgdump", tmp_path)
        settings = {"database_url": request.getfixturevalue("postgres_url"), "secret_key": key}
    if source == "backup":
        command(home, "restore", backup, **settings)
    elif database == "postgresql":
        load = [find_program("pg_restore"), "--no-owner", "--dbname", settings["database_url"], dump]
        subprocess.run(load, check=True)
    else:
        with ZipFile(FIXTURES / database / "home.zip") as archive:
            archive.extractall(home)
    with open_app(home, youtube_api_url=youtube.url, **settings) as app:
        yield app
