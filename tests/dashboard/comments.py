"""Stored comments with chosen verdicts, so that these tests do not depend on the model."""

import re
from datetime import timedelta
from itertools import count

from replyguard_detector.verdict import Kind, Topic
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import update_channel
from replyguard_server.health import record_heartbeat
from replyguard_server.tables.channels import Channel, Connection, Video
from replyguard_server.tables.comments import THREAT_PRIORITY, Flag, StoredComment, bits_of, hash_text

_numbers = count(1)


def save(app, *rows):
    with app.app_context():
        db.session.add_all(rows)
        db.session.commit()
    return rows[0] if len(rows) == 1 else rows


def add_channel(app, title="Kitchen Science", youtube_id="UC" + "k" * 22):
    return save(app, Channel(title=title, youtube_id=youtube_id))


def keep_watch(app, channel):
    """As if a worker had just scanned the channel."""
    with app.app_context():
        update_channel(channel.id, watched=True, watched_since=now(), polled_at=now())
        record_heartbeat("scan_due", ["scan_due"])


def add_video(app, channel, title="Why bread rises"):
    return save(app, Video(channel_id=channel.id, youtube_id=f"video{next(_numbers):06}", title=title))


def connect(app, channel):
    """Enough of a connection to decide. Nothing is sent, since no worker runs."""
    save(app, Connection(channel_id=channel.id, ciphertext="unused", connected_at=now()))


def comment(
    channel, text, score=0.9, *, author="@troll", video=None, parent=None, kinds=None, days_old=0, **columns
):
    """An unsaved comment, flagged as its score says. A score of None makes it unchecked."""
    youtube_id = f"comment{next(_numbers)}"
    abusive = score is not None and score >= 0.5
    kinds = kinds or ([Kind.INSULT] if abusive else [])
    defaults = {
        "channel_id": channel.id,
        "video_id": video.id if video else parent and parent.video_id,
        "youtube_id": youtube_id,
        "thread_id": parent.thread_id if parent else youtube_id,
        "author_id": author and f"UC{author.lstrip('@')}",
        "author_name": author,
        "text": text,
        "text_hash": text and hash_text(text),
        "published_at": now() - timedelta(days=days_old),
        "model_version": "test",
        "score": score,
        "own_score": score,
        "topic": Topic.OTHER,
        "kind_bits": bits_of(kinds),
        "unchecked": "language:pl" if score is None else None,
        "flag": Flag.UNCHECKED if score is None else Flag.ABUSIVE if abusive else Flag.CLEAN,
        "priority": round(1000 * (score or 0)) + THREAT_PRIORITY * (Kind.THREAT in kinds),
    }
    return StoredComment(**defaults | columns)


def tipped(channel, text, **columns):
    """A comment that is up for review only because of its thread."""
    return comment(channel, text, 0.6, own_score=0.4, flag=Flag.REVIEW, kind_bits=0, **columns)


def actions_on(app, *comments):
    with app.app_context():
        return [db.session.get(StoredComment, comment.id).action for comment in comments]


def listed(response):
    """The ids of the comments in a page, or in a part that the script loads, in order."""
    assert response.status_code == 200
    return list(
        map(int, re.findall(r'data-id="(\d+)"', response.json["html"] if response.is_json else response.text))
    )


def edit(app, comment, text):
    """As the scanner stores an author's edit."""
    with app.app_context():
        stored = db.session.get(StoredComment, comment.id)
        stored.text, stored.text_hash = text, hash_text(text)
        db.session.commit()
