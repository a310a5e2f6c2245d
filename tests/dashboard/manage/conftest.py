import pytest

from tests.server.alerts.inbox import inbox  # noqa: F401
from tests.server.moderation.scene import Scene


@pytest.fixture
def scene(standin, site):
    """A connected channel. The browser is served from other threads, each with a context of its own."""
    with site.app_context():
        yield Scene(standin)
