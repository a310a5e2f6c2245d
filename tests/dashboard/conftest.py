import pytest

from tests.dashboard.browsing import served, signed_in_page
from tests.dashboard.comments import add_channel, keep_watch
from tests.dashboard.people import add_account, client_of
from tests.server.alerts.inbox import inbox  # noqa: F401
from tests.server.scene import Scene


@pytest.fixture
def site(app):
    """The app, taking forms without their CSRF token."""
    app.config["WTF_CSRF_ENABLED"] = False
    return app


@pytest.fixture
def channel(site):
    channel = add_channel(site)
    keep_watch(site, channel)
    return channel


@pytest.fixture
def owner(site):
    return client_of(site)


@pytest.fixture
def moderator(site, channel):
    return client_of(site, add_account(site, "Mo", channel=channel).name)


@pytest.fixture
def outsider(site, channel):
    """A moderator of another channel."""
    elsewhere = add_channel(site, "Elsewhere", "UC" + "e" * 22)
    return client_of(site, add_account(site, "Otto", channel=elsewhere, can_reject=True).name)


@pytest.fixture
def base_url(site):
    """The site on a loopback port, with CSRF protection on."""
    site.config["WTF_CSRF_ENABLED"] = True
    with served(site) as url:
        yield url


@pytest.fixture
def page(browser, base_url, site):
    """A browser page, signed in as the owner, that takes paths: `page.goto("/")`."""
    with signed_in_page(browser, base_url, site) as page:
        yield page


@pytest.fixture
def scene(standin, site):
    """A connected channel. The browser is served from other threads, each with a context of its own."""
    with site.app_context():
        yield Scene(standin)
