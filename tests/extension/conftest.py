import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import served
from tests.extension.relay import Relay
from tests.extension.viewer import TIMEOUT_MS, open_viewer
from tests.support.processes import Server

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("extension-server"), "web") as server:
        yield server


@pytest.fixture
def relay(real_server):
    relay = Relay(real_server.url)
    with served(relay) as relay.url:
        yield relay
        relay.gate.set()


@pytest.fixture(scope="session")
def shared_viewer(playwright):
    with open_viewer(playwright) as viewer:
        yield viewer


@pytest.fixture
def viewer(shared_viewer, request):
    """A new tab with the default settings, or connected to `relay` if the test takes that.

    An uncaught error in it fails the test.
    """
    is_connected = "relay" in request.fixturenames
    shared_viewer.reset(**({"server": request.getfixturevalue("relay").url} if is_connected else {}))
    errors = []
    shared_viewer.page.on("pageerror", lambda error: errors.append(error))
    yield shared_viewer
    shared_viewer.close_tabs()
    assert errors == []
