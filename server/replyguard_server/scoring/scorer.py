"""Scores stored comments, each with its whole thread."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from operator import attrgetter

import structlog
from sqlalchemy import select

from replyguard_detector.verdict import Comment, Sensitivity, Topic, Verdict
from replyguard_server.campaigns.marking import mark_campaigns
from replyguard_server.database import db
from replyguard_server.database.bulk import update_unedited
from replyguard_server.database.locks import lock_channel, update_channel
from replyguard_server.database.planning import using
from replyguard_server.database.transactions import transaction
from replyguard_server.detection import current_detector
from replyguard_server.learning.applying import apply_learning, read_wording
from replyguard_server.learning.examples import Wording
from replyguard_server.rules.flagging import rules_for
from replyguard_server.scanning.storing import UNSCORED, AnyRow
from replyguard_server.scoring.automation import on_scored
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import FLAGGED, StoredComment, verdict_columns

log = structlog.get_logger()

BATCH = 1000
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
        Video.title,
    )
    .outerjoin(Video)
    .order_by(StoredComment.thread_id, StoredComment.published_at, StoredComment.id)
)


def _detect(rows: Sequence[AnyRow]) -> list[Verdict]:
    """A thread that breaks the model is marked unchecked, and does not hold up the others."""
    comments = [
        Comment(text, id, None if thread_id == id else thread_id, author, title)
        for _, id, thread_id, text, _, author, *_, title in rows
    ]
    detector = current_detector()
    try:
        # At the highest sensitivity, so that kinds, spans and a target exist for whatever the rules flag.
        return detector.score(comments, Sensitivity.HIGH)
    except Exception:
        threads = [list(thread) for _, thread in groupby(rows, attrgetter("thread_id"))]
        if len(threads) > 1:
            return [verdict for thread in threads for verdict in _detect(thread)]
        log.exception("the model failed on a thread", thread=rows[0].thread_id)
        return [Verdict(None, None, None, None, False, Topic.OTHER, [], [], "error") for _ in rows]


def _still_live(rows: Sequence[AnyRow]) -> set[int]:
    """The live comments that no other worker has scored, and no author has edited, while the model ran."""
    texts = {row.id: row.text for row in rows if row.live}
    current = select(StoredComment.id, StoredComment.text).where(
        StoredComment.id.in_(texts), StoredComment.live
    )
    return {id for id, text in db.session.execute(current) if text == texts[id]} if texts else set()


def _score_threads(channel_id: int, thread_ids: Collection[str]) -> int:
    """Return how many verdicts were written."""
    wanted = (StoredComment.channel_id == channel_id) & StoredComment.thread_id.in_(thread_ids)
    query = using(ALL_BY_THREAD, _THREADS).where(wanted)
    rows = [row for row in db.session.connection().execute(query) if row.text is not None]
    version = current_detector().version
    changed = [
        (row, verdict)
        for row, verdict in zip(rows, _detect(rows), strict=True)
        if (row.model_version, row.score, row.topic) != (version, verdict.score, verdict.topic)
    ]
    wording = read_wording(channel_id, [row.text for row, _ in changed])
    return _save_verdicts(channel_id, changed, version, wording)


@transaction()
def _save_verdicts(
    channel_id: int, scored: list[tuple[AnyRow, Verdict]], version: str, wording: Wording | None
) -> int:
    if not lock_channel(channel_id):
        return 0
    rules, live = rules_for(channel_id), _still_live([row for row, _ in scored])
    changes, flagged = [], set()
    for (id, _, _, text, author_id, author_name, *_), verdict in scored:
        assessment = rules.assess(verdict, text, author_id, author_name)
        if assessment.flag in FLAGGED:
            flagged.add(id)
        changes.append(
            {
                "id": id,
                "text": text,
                "model_version": version,
                "live": False,
                **verdict_columns(verdict),
                **assessment._asdict(),
            }
        )
    # A comment that was edited while the model ran stays in the queue.
    update_unedited(changes)
    if changes:
        mark_campaigns(channel_id, {row.thread_id for row, _ in scored})
        apply_learning(channel_id, [row.id for row, _ in scored], wording)
    on_scored(channel_id, flagged & live, live=True)
    on_scored(channel_id, flagged - live, live=False)
    return len(changes)


def _rescoring_place(channel_id: int) -> str | None:
    """The last thread that a new model has scored again, or None when no rescoring is under way."""
    version = current_detector().version
    state = select(Channel.model_version, Channel.rescored_to).filter_by(id=channel_id)
    scored_with, place = db.session.execute(state).first() or (version, None)
    if scored_with != version:
        place = None if scored_with is None else ""
        update_channel(channel_id, model_version=version, rescored_to=place)
    return place


def _rescore(channel_id: int, place: str) -> int:
    following = (
        select(StoredComment.thread_id)
        .filter_by(channel_id=channel_id)
        .where(StoredComment.thread_id > place)
    )
    thread_ids = db.session.scalars(following.order_by(StoredComment.thread_id).limit(BATCH)).all()
    scored = _score_threads(channel_id, set(thread_ids))
    update_channel(channel_id, rescored_to=thread_ids[-1] if thread_ids else None)
    return scored


def score_step(channel_id: int) -> int | None:
    """Score one batch: live comments, then the backlog, then what an earlier model scored. None when idle."""
    place = _rescoring_place(channel_id)
    queue = UNSCORED.filter_by(channel_id=channel_id).order_by(StoredComment.id).limit(BATCH)
    live = set(db.session.scalars(queue.filter_by(live=True)))
    if waiting := live or set(db.session.scalars(queue.filter_by(live=False))):
        scored: int | None = _score_threads(channel_id, waiting)
    else:
        scored = None if place is None else _rescore(channel_id, place)
    return scored


def score_channel(channel_id: int, on_progress: Callable[[int], object] | None = None) -> None:
    """Score all that waits, here and now. `on_progress` is given the size of each batch."""
    while (scored := score_step(channel_id)) is not None:
        if on_progress:
            on_progress(scored)
