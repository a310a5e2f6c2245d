"""A connected channel whose comments exist both in the stand-in and in the database, with chosen scores."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from sqlalchemy import select

from replyguard.standin.oauth import connect_channel
from replyguard_detector.verdict import SCORE_NAMES, SPAM_THRESHOLD, Topic, Verdict
from replyguard_server.audit import Actor, entries
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions import actions, undoing
from replyguard_server.decisions.delivery import latest_decisions
from replyguard_server.outbox.jobs import send_due
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.jobs import reapply_rules_due
from replyguard_server.rules.ruling import Ruling
from replyguard_server.scoring.automation import on_scored
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comments import Action, StoredComment, Visibility, hash_text, verdict_columns

OLIVE = Actor("Olive")
PACIFIC_NOON = datetime(2027, 3, 1, 20, tzinfo=UTC)
MODERATION = "comments.setModerationStatus"


class Scene:
    def __init__(self, standin, clock=None, handle="@kitchen", connected=True):
        self.standin, self.clock = standin, clock
        youtube_id = standin.add_channel("Kitchen Science", handle)
        self.channel = Channel(youtube_id=youtube_id, title="Kitchen Science", handle=handle)
        db.session.add(self.channel)
        db.session.flush()
        self.video = Video(
            channel_id=self.channel.id, youtube_id=standin.add_video(youtube_id), title="Bread"
        )
        db.session.add(self.video)
        db.session.commit()
        if connected:
            connect_channel(standin.oauth, self.channel, OLIVE.name)

    def post(
        self,
        text="some words",
        own=0.9,
        *,
        score=None,
        author="@troll",
        topic=Topic.OTHER,
        kinds=(),
        under=None,
        live=False,
        target=None,
        scores=None,
        **options,
    ):
        """Write a comment, and store it as the scanner does."""
        add = self.standin.add_reply if under else self.standin.add_comment
        youtube_id = add((under or self.video).youtube_id, text, author, **options)
        verdict = Verdict(youtube_id, score or own, own, None, False, topic, list(kinds), [], None)
        if target or scores:
            verdict.scores = dict.fromkeys(SCORE_NAMES, 0.01) | (scores or {})
            verdict.language, verdict.target = "en", target
            verdict.spam = verdict.scores["spam"] >= SPAM_THRESHOLD
        author_id = self.standin.author_id(author)
        comment = StoredComment(
            channel_id=self.channel.id,
            video_id=self.video.id,
            youtube_id=youtube_id,
            thread_id=under.youtube_id if under else youtube_id,
            author_id=author_id,
            author_name=author,
            text=text,
            text_hash=hash_text(text),
            published_at=options.get("published_at", now()),
            visibility=Visibility.HELD if options.get("held") else Visibility.PUBLISHED,
            model_version="chosen",
            **verdict_columns(verdict),
            **Ruling(rules_for(self.channel.id), verdict, text, author_id, author).assessment()._asdict(),
        )
        db.session.add(comment)
        db.session.flush()
        on_scored(self.channel.id, [comment.id], live)
        db.session.commit()
        return comment

    def decide(self, action, *comments):
        return actions.decide(self.channel, [comment.id for comment in comments], Action(action), OLIVE)

    def undo(self, *comments):
        return undoing.undo(self.channel, OLIVE, [comment.id for comment in comments])

    def wait(self, **duration):
        """Let time pass, then let the worker do what is due."""
        self.clock.shift(timedelta(**duration))
        while send_due() | reapply_rules_due():
            pass

    def settle(self):
        for _ in range(4):
            self.wait(minutes=2)

    def fresh(self, comment):
        return db.session.scalars(
            select(StoredComment).filter_by(id=comment.id).execution_options(populate_existing=True)
        ).one()

    def decision(self, comment):
        return latest_decisions([comment.id]).get(comment.id)

    def state(self, comment):
        """The stored action, its delivery, the stored visibility, and the truth on YouTube."""
        comment, decision = self.fresh(comment), self.decision(comment)
        return comment.action, decision and decision.state, comment.visibility, self.on_youtube(comment)

    def on_youtube(self, comment):
        return self.standin.status(comment.youtube_id).replace("heldForReview", "held")

    def log(self):
        return [(entry.actor_name, entry.summary) for entry in reversed(entries(self.channel.id))]

    @property
    def calls(self):
        return self.standin.calls[MODERATION]


@pytest.fixture
def clock():
    with time_machine.travel(PACIFIC_NOON, tick=False) as clock:
        yield clock


@pytest.fixture
def scene(standin, clock, app):
    with app.app_context():
        yield Scene(standin, clock)


@pytest.fixture
def any_scene(standin, any_app, clock):
    """On SQLite and on PostgreSQL."""
    with any_app.app_context():
        yield Scene(standin, clock)
