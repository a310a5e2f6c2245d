"""A large channel, written straight into the database with made-up verdicts and decisions."""

import json
import random
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import insert, literal, select, text

from replyguard_detector.verdict import SCORE_NAMES, Topic
from replyguard_server import audit
from replyguard_server.clock import now
from replyguard_server.database import db, is_sqlite, storable
from replyguard_server.database.encryption import encrypt
from replyguard_server.tables.base import UtcDateTime
from replyguard_server.tables.channels import Channel, Connection, Video
from replyguard_server.tables.comments import (
    THREAT_PRIORITY,
    Action,
    Flag,
    SpamReason,
    StoredComment,
    Visibility,
    hash_text,
)
from replyguard_server.tables.decisions import Decision, Delivery

YOUTUBE_ID = "UC" + "b" * 22
VIDEOS = 500
HISTORY = timedelta(days=365)
BATCH = 5000
SPAM = "you all are sheep, wake up and visit my channel"
LANGUAGES = {"en": 80, "es": 10, "pt": 4, "hi": 3, None: 3, "tr": 0.005}
VISIBILITIES = {Action.HOLD: Visibility.HELD, Action.REJECT: Visibility.REJECTED}


def build(texts: Sequence[str], size: int, flagged: float) -> None:
    """A year of comments. Video 1 has a tenth, a third are liked, and one text in 200 is the same spam."""
    channel = Channel(title="A big channel", youtube_id=YOUTUBE_ID)
    db.session.add(channel)
    db.session.flush()
    db.session.add(Connection(channel_id=channel.id, ciphertext=encrypt("unused"), connected_at=now()))
    db.session.add_all(
        Video(channel_id=channel.id, youtube_id=f"video{number:06}", title=f"Video {number}")
        for number in range(1, VIDEOS + 1)
    )
    db.session.commit()
    comments = _comments(channel.id, texts, size, flagged)
    for start in range(0, size, BATCH):
        _load([next(comments) for _ in range(min(BATCH, size - start))])
        db.session.commit()
    _record_decisions(channel)
    if not is_sqlite():
        # As autovacuum would have done while a real channel grew.
        with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(text("VACUUM ANALYZE"))


def _load(rows: list[dict[str, Any]]) -> None:
    """Through each driver's bulk path, which is several times quicker than SQLAlchemy's."""
    cursor, columns = db.session.connection().connection.cursor(), ", ".join(rows[0])
    if is_sqlite():
        values = ", ".join(f"value ->> {place}" for place in range(len(rows[0])))
        batch = json.dumps([list(row.values()) for row in rows])
        cursor.execute(f"INSERT INTO comments ({columns}) SELECT {values} FROM json_each(?)", [batch])
    else:
        with cursor.copy(f"COPY comments ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row([None if value is None else str(value) for value in row.values()])


def _comments(channel_id: int, texts: Sequence[str], size: int, flagged: float) -> Iterator[dict[str, Any]]:
    chance, moment = random.Random(0), now()
    for number in range(size):
        progress = number / size
        if number == 0 or chance.random() < 0.6:
            thread_id = f"comment{number}"
            newest_video = 1 + int(progress * VIDEOS)
            video_id = 1 if progress < 0.1 else max(2, newest_video - int(chance.expovariate(0.1)))
        author = int(size / 5 * chance.random() ** 2)
        is_spam = chance.random() < 0.005
        words = SPAM if is_spam else storable(chance.choice(texts))
        yield {
            "channel_id": channel_id,
            "video_id": video_id,
            "youtube_id": f"comment{number}",
            "thread_id": thread_id,
            "author_id": f"UC{author:022}",
            "author_name": f"@viewer{author}",
            "text": words,
            "text_hash": hash_text(words if is_spam else f"{words} {number}"),
            "published_at": f"{moment - HISTORY * (1 - progress):%Y-%m-%d %H:%M:%S.%f}",
            "refreshed_at": f"{moment:%Y-%m-%d %H:%M:%S.%f}",
            "likes": int(chance.paretovariate(1.5)) - 1,
            "live": False,
            "model_version": "made up",
        } | _verdict(chance, flagged, is_spam, is_old=progress < 0.97)


def _verdict(chance: random.Random, flagged: float, is_spam: bool, is_old: bool) -> dict[str, Any]:
    is_flagged = is_spam or chance.random() < flagged
    is_unchecked = not is_flagged and chance.random() < 0.04
    score = 0.98 if is_spam else chance.uniform(0.5, 1) if is_flagged else 0.5 * chance.random() ** 3
    is_tipped = is_flagged and score < 0.55
    kind_bits = chance.choices([1, 3, 4, 8], [85, 10, 3, 2])[0] if is_flagged and not is_spam else 0
    actions = [None, Action.KEEP, Action.HOLD, Action.REJECT]
    action = chance.choices(actions, [70, 10, 5, 15])[0] if is_flagged and is_old else None
    flag = Flag.REVIEW if is_tipped else Flag.ABUSIVE if is_flagged else Flag.CLEAN
    # Half of the copies are taken for spam, so that both tabs have a large group.
    in_spam_tab = is_spam and chance.random() < 0.5
    return {
        "score": None if is_unchecked else score,
        "own_score": None if is_unchecked else 0.4 if is_tipped else score,
        "topic": chance.choices(list(Topic), [15, 5, 80])[0],
        "kind_bits": kind_bits,
        "spans": "[[0, 3]]" if is_flagged else None,
        "unchecked": "language:pl" if is_unchecked else None,
        "language": "pl" if is_unchecked else chance.choices(list(LANGUAGES), list(LANGUAGES.values()))[0],
        "spam": None if is_unchecked else is_spam,
        "scores": None if is_unchecked else json.dumps(dict.fromkeys(SCORE_NAMES, round(score, 3))),
        "flag": Flag.UNCHECKED if is_unchecked else Flag.SPAM if in_spam_tab else flag,
        "spam_reason": SpamReason.WORDS if is_spam else None,
        "priority": round(1000 * score) + THREAT_PRIORITY * (kind_bits == 8),
        "action": action,
        "visibility": VISIBILITIES.get(action, Visibility.PUBLISHED) if action else Visibility.PUBLISHED,
    }


def _record_decisions(channel: Channel) -> None:
    entry = audit.record(channel.id, audit.Actor("Olive"), "Decide on many comments")
    columns: dict[str, Any] = {
        "channel_id": StoredComment.channel_id,
        "comment_id": StoredComment.id,
        "batch_id": literal(entry.id),
        "actor_name": literal(entry.actor_name),
        "automatic": literal(False),
        "created_at": StoredComment.published_at,
        "action": StoredComment.action,
        "undecided_visibility": literal(Visibility.PUBLISHED.value),
        "wanted": StoredComment.visibility,
        "not_before": literal(now(), UtcDateTime),
        "state": literal(Delivery.DONE.value),
        "in_doubt": literal(False),
    }
    decided = select(*columns.values()).where(StoredComment.action.is_not(None))
    db.session.execute(insert(Decision).from_select(list(columns), decided))
    db.session.commit()
