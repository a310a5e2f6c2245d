from datetime import timedelta

import pytest

from replyguard_server.alerts.jobs import alert_due
from tests.server.alerts.inbox import inbox  # noqa: F401
from tests.server.moderation.scene import any_scene, clock, scene  # noqa: F401


@pytest.fixture
def wait(clock):  # noqa: F811
    def wait(**duration):
        clock.shift(timedelta(**duration))
        while alert_due():
            pass

    return wait
