"""Reads stored threads, and has the model judge the comments in them that need it."""

from collections.abc import Collection, Sequence
from itertools import groupby
from operator import attrgetter

import structlog
from sqlalchemy import select

from replyguard_detector.threads import find_affected
from replyguard_detector.verdict import Comment, Sensitivity, Topic, Verdict
from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.detection import current_detector
from replyguard_server.scanning.storing import AnyRow
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import StoredComment

log = structlog.get_logger()

MODEL_FAILED = "error"
_THREADS = (
    select(
        StoredComment.id,
        StoredComment.youtube_id,
        StoredComment.thread_id,
        StoredComment.text,
        StoredComment.author_id,
        StoredComment.author_name,
        StoredComment.live,
        StoredComment.model_version,
        StoredComment.score,
        StoredComment.topic,
        StoredComment.unchecked,
        Video.title,
    )
    .outerjoin(Video)
    .order_by(StoredComment.thread_id, StoredComment.published_at, StoredComment.id)
)

Judged = list[tuple[AnyRow, Verdict]]


def read_threads(channel_id: int, thread_ids: Collection[str]) -> list[AnyRow]:
    wanted = (StoredComment.channel_id == channel_id) & StoredComment.thread_id.in_(thread_ids)
    query = using(ALL_BY_THREAD, _THREADS).where(wanted)
    return [row for row in db.session.connection().execute(query) if row.text is not None]


def new_verdicts(rows: Sequence[AnyRow]) -> Judged:
    """For the comments that lack a current one, and those that their texts move. It uses no database."""
    version = current_detector().version
    due = {at for at, row in enumerate(rows) if row.model_version != version or row.unchecked == MODEL_FAILED}
    affected, needed = find_affected(_comments(rows), due)
    scored = [rows[at] for at in needed]
    return [
        (row, verdict)
        for at, row, verdict in zip(needed, scored, _detect(scored), strict=True)
        if at in affected
        and (row.model_version, row.score, row.topic) != (version, verdict.score, verdict.topic)
    ]


def _comments(rows: Sequence[AnyRow]) -> list[Comment]:
    return [
        Comment(text, id, None if thread_id == id else thread_id, author, title)
        for _, id, thread_id, text, _, author, *_, title in rows
    ]


def _detect(rows: Sequence[AnyRow]) -> list[Verdict]:
    """A thread that breaks the model is marked unchecked, and does not hold up the others."""
    detector = current_detector()
    try:
        # At the highest sensitivity, so that kinds, spans and a target exist for whatever the rules flag.
        return detector.score(_comments(rows), Sensitivity.HIGH)
    except Exception:
        threads = [list(thread) for _, thread in groupby(rows, attrgetter("thread_id"))]
        if len(threads) > 1:
            return [verdict for thread in threads for verdict in _detect(thread)]
        log.exception("the model failed on a thread", thread=rows[0].thread_id)
        return [Verdict(None, None, None, None, False, Topic.OTHER, [], [], MODEL_FAILED) for _ in rows]
