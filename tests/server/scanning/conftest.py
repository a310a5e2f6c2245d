import pytest

from tests.server.scanning.site import Site
from tests.support.simulation import simulation


@pytest.fixture
def clock():
    with simulation() as clock:
        yield clock


@pytest.fixture
def site(standin, clock, app):
    with app.app_context():
        yield Site(standin, clock)


@pytest.fixture
def any_site(standin, clock, any_app):
    with any_app.app_context():
        yield Site(standin, clock)
