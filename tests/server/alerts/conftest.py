from datetime import timedelta

import pytest

from replyguard_server.alerts.jobs import alert_due
from replyguard_server.channels.monitoring import monitor_due
from tests.server.alerts.inbox import inbox  # noqa: F401


@pytest.fixture
def wait(clock):
    def wait(**duration):
        clock.shift(timedelta(**duration))
        while alert_due() | monitor_due():
            pass

    return wait
