from datetime import timedelta

import pytest
from sqlalchemy import select

from replyguard.standin.oauth import connect_channel
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.scanning.status import status_of
from replyguard_server.scanning.watching import scan_now, watch
from replyguard_server.tables.comments import StoredComment, Visibility
from tests.support.simulation import simulation

INSULT = "You are a stupid worthless idiot"
KIND = "Thank you for this lovely video"


def ago(**duration):
    return now() - timedelta(**duration)


def fill(standin, video, count, text=KIND):
    """Add threads a second apart, ending an hour ago, and return their ids, oldest first."""
    start = ago(hours=1, seconds=count)
    return [standin.add_comment(video, text, published_at=start + timedelta(seconds=n)) for n in range(count)]


class Site:
    """A channel with one recent video on the stand-in, and what Replyguard has stored of it."""

    def __init__(self, standin, clock):
        self.standin, self.clock = standin, clock
        self.youtube_id = standin.add_channel("Kettle", "@kettle")
        self.video = self.add_video(days=2)

    def add_video(self, **age):
        return self.standin.add_video(self.youtube_id, published_at=ago(**age))

    def fill(self, count, video=None):
        return fill(self.standin, video or self.video, count)

    def watch(self, connected=False):
        self.channel = watch("@kettle")
        if connected:
            connect_channel(self.standin.oauth, self.channel)
        self.clock.work()
        self.clock.sleep(seconds=2)
        self.standin.calls.clear()

    def rescan(self, **options):
        self.clock.sleep(seconds=2)
        scan_now(self.channel, **options)
        self.clock.work()

    @property
    def status(self):
        return status_of(self.channel)

    def get(self, youtube_id):
        query = select(StoredComment).filter_by(youtube_id=youtube_id)
        return db.session.scalar(query.execution_options(populate_existing=True))

    def assert_in_step(self):
        """What YouTube shows is stored once, as it reads now, and scored; nothing else is published."""
        columns = select(
            StoredComment.youtube_id, StoredComment.text, StoredComment.model_version.is_not(None)
        )
        stored = db.session.execute(columns.filter_by(visibility=Visibility.PUBLISHED))
        shown = [c for c in self.standin.comments.values() if c.visible and c.video.readable]
        assert sorted(map(tuple, stored)) == sorted((comment.id, comment.text, True) for comment in shown)


@pytest.fixture
def simulated_clock():
    with simulation() as clock:
        yield clock


@pytest.fixture
def site(standin, simulated_clock, app):
    with app.app_context():
        yield Site(standin, simulated_clock)


@pytest.fixture
def any_site(standin, simulated_clock, any_app):
    with any_app.app_context():
        yield Site(standin, simulated_clock)
