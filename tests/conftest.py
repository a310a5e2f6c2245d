import os
from contextlib import ExitStack
from pathlib import Path

import hypothesis
import pytest
from playwright.sync_api import sync_playwright

from replyguard.standin import StandIn
from tests.support import services
from tests.support.apps import SECRET_KEY, open_app
from tests.support.chromium import launch_options
from tests.support.processes import Server, run_command

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("REPLYGUARD_")]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the folder of public data sets")
    parser.addoption(
        "--youtube-home", type=Path, help="a home whose channel is connected to the real YouTube"
    )
    parser.addoption("--youtube-comment", help="the id of a comment there, which the contract test rejects")


@pytest.fixture(scope="session")
def data_folder(request):
    return request.config.getoption("--data") or pytest.skip("needs the public data sets: give --data=DIR")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def standin():
    with StandIn() as standin:
        yield standin


@pytest.fixture
def settings(request):
    """What the apps and commands of one test share. They use the stand-in if the test asks for it."""
    if "standin" not in request.fixturenames:
        return {}
    standin = request.getfixturevalue("standin")
    return {"youtube_api_url": standin.url, "youtube_api_key": standin.api_key}


@pytest.fixture
def make_app(home, settings, cleanup):
    return lambda **changes: cleanup.enter_context(open_app(home, **settings | changes))


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_app(request, settings, make_app):
    if request.param == "postgresql":
        settings.update(database_url=request.getfixturevalue("postgres_url"), secret_key=SECRET_KEY)
    return make_app()


@pytest.fixture
def replyguard(home, settings):
    """Run a command to its end: `replyguard("score", "-", stdin=text, model="paper")`."""
    return lambda *arguments, home=home, **changes: run_command(home, *arguments, **settings | changes)


@pytest.fixture
def serve(home, settings, cleanup):
    """Start a real server: `serve()` with its worker, `serve("web")` without."""
    return lambda *arguments, **changes: cleanup.enter_context(Server(home, *arguments, **settings | changes))


@pytest.fixture(scope="session")
def create_database():
    with services.postgres() as create_database:
        yield create_database


@pytest.fixture
def postgres_url(create_database):
    return create_database()


@pytest.fixture
def redis_url():
    with services.Redis() as redis:
        yield redis.url


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    with playwright.chromium.launch(**launch_options()) as browser:
        yield browser
