"""Scores stored comments, each in its thread."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context

from sqlalchemy import select

from replyguard_server.campaigns.marking import mark_campaigns
from replyguard_server.database import db
from replyguard_server.database.bulk import update_unedited
from replyguard_server.database.locks import lock_channel, update_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.detection import current_detector
from replyguard_server.learning.applying import apply_learning, read_wording
from replyguard_server.learning.examples import Wording
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.ruling import Ruling
from replyguard_server.scanning.storing import UNSCORED, AnyRow
from replyguard_server.scoring.automation import on_scored
from replyguard_server.scoring.verdicts import Judged, new_verdicts, read_threads
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import FLAGGED, StoredComment, verdict_columns

BATCH = 1000
# A thread of any length joins a batch, but a statement takes only so many ids.
LARGEST_WRITE = 5000


def _still_live(rows: Sequence[AnyRow]) -> set[int]:
    """The live comments that no other worker has scored, and no author has edited, while the model ran."""
    texts = {row.id: row.text for row in rows if row.live}
    current = select(StoredComment.id, StoredComment.text).where(
        StoredComment.id.in_(texts), StoredComment.live
    )
    return {id for id, text in db.session.execute(current) if text == texts[id]} if texts else set()


def _score_threads(channel_id: int, thread_ids: Collection[str]) -> int:
    return _save(channel_id, new_verdicts(read_threads(channel_id, thread_ids)))


def _save(channel_id: int, scored: Judged) -> int:
    """Return how many verdicts were written."""
    version, written = current_detector().version, 0
    for start in range(0, len(scored), LARGEST_WRITE):
        part = scored[start : start + LARGEST_WRITE]
        wording = read_wording(channel_id, [row.text for row, _ in part])
        written += _save_verdicts(channel_id, part, version, wording)
    return written


@transaction()
def _save_verdicts(channel_id: int, scored: Judged, version: str, wording: Wording | None) -> int:
    if not lock_channel(channel_id):
        return 0
    rules, live = rules_for(channel_id), _still_live([row for row, _ in scored])
    changes, flagged = [], set()
    for (id, _, _, text, author_id, author_name, *_), verdict in scored:
        assessment = Ruling(rules, verdict, text, author_id, author_name).assessment()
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
        ids = {row.id for row, _ in scored}
        mark_campaigns(channel_id, ids, {row.thread_id for row, _ in scored})
        apply_learning(channel_id, ids, wording)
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


def _waiting_threads(channel_id: int, other_than: Collection[str] = ()) -> set[str]:
    """Those of the next batch of live comments, or else of the backlog."""
    queue = UNSCORED.filter_by(channel_id=channel_id).order_by(StoredComment.id).limit(BATCH)
    queue = queue.where(StoredComment.thread_id.not_in(other_than))
    live = set(db.session.scalars(queue.filter_by(live=True)))
    return live or set(db.session.scalars(queue.filter_by(live=False)))


def score_step(channel_id: int) -> None:
    """Score one batch: live comments, then the backlog, then what an earlier model scored."""
    place = _rescoring_place(channel_id)
    if waiting := _waiting_threads(channel_id):
        _score_threads(channel_id, waiting)
    elif place is not None:
        _rescore(channel_id, place)


def score_channel(channel_id: int, on_progress: Callable[[int], object] = lambda _: None) -> None:
    """Score all that waits, here and now. `on_progress` is given the size of each batch."""
    while True:
        place = _rescoring_place(channel_id)
        _score_waiting(channel_id, on_progress)
        if place is None:
            return
        on_progress(_rescore(channel_id, place))


def _score_waiting(channel_id: int, on_progress: Callable[[int], object]) -> None:
    """The model judges one batch while this thread saves the one before."""
    thread_ids: set[str] = set()
    judging: list[Future[Judged]] = []
    with ThreadPoolExecutor(1) as pool:
        while (thread_ids := _waiting_threads(channel_id, other_than=thread_ids)) or judging:
            if thread_ids:
                rows = read_threads(channel_id, thread_ids)
                judging.append(pool.submit(copy_context().run, new_verdicts, rows))
            if len(judging) > 1 or not thread_ids:
                on_progress(_save(channel_id, judging.pop(0).result()))
