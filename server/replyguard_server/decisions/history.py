"""Adds decisions to comments' histories, and works out what YouTube must be told."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain, repeat
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.pile_ons.requests import request_search
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import GONE, THREAT_PRIORITY, Action, StoredComment, Visibility
from replyguard_server.tables.decisions import (
    FINAL_ACTIONS,
    SETTLED,
    AuditEntry,
    Decision,
    Delivery,
    SendPriority,
)
from replyguard_server.wording import counted
from replyguard_server.youtube.client import MAX_IDS

UNDO_TIME = timedelta(minutes=1)
CHUNK = 2000
ALREADY_GONE = "The comment was already gone from YouTube."
WANTED = {
    Action.KEEP: Visibility.PUBLISHED,
    Action.HOLD: Visibility.HELD,
    Action.REJECT: Visibility.REJECTED,
    Action.BAN: Visibility.REJECTED,
}


class Subject(NamedTuple):
    """What deciding needs to know of a comment."""

    id: int
    channel_id: int
    video_id: int | None
    author_id: str | None
    text_hash: int | None
    visibility: Visibility
    priority: int
    action: Action | None


class Choice(NamedTuple):
    """The action that a comment gets, and the one that an undo would go back to."""

    action: Action | None
    earlier_action: Action | None
    # The earlier decision that an undo brings back. The action is then still that person's, or that rule's.
    restored: Decision | None = None


class Outcome(NamedTuple):
    # None when nothing changed.
    batch_id: int | None
    count: int  # type: ignore[assignment]
    skipped: int


# A comment's decisions, latest first.
History = Sequence[Decision]
# What to do next with a comment, or None to leave it alone.
Chooser = Callable[[Subject, History], Choice | None]


def threat_priorities() -> Iterator[SendPriority]:
    """The priority of each threat in one decision."""
    return chain(repeat(SendPriority.THREAT, MAX_IDS), repeat(SendPriority.BULK_THREAT))


def add_decisions(
    channel: Channel,
    comment_ids: Iterable[int],
    choose: Chooser,
    actor: Actor,
    summary: str,
    automatic: bool = False,
) -> Outcome:
    """`summary` is the audit entry, with {} for the number of comments.

    Each chunk has its own transaction, so that a large selection does not lock the channel for long.
    """
    ids, count = sorted(set(comment_ids)), 0
    entry, priorities = None, threat_priorities()
    for at in range(0, len(ids), CHUNK):
        with transaction():
            lock_channel(channel.id)
            if steps := _choose_steps(channel, ids[at : at + CHUNK], choose):
                entry = entry or audit.record(channel.id, actor, summary)
                count += len(steps)
                entry.summary = summary.format(counted(count, "comment"))
                rows = [
                    _plan(channel, step, priorities) | _authorship(step.choice.restored, actor, automatic)
                    for step in steps
                ]
                _store(entry, steps, rows)
    return Outcome(entry.id if entry else None, count, len(ids) - count)


class _Step(NamedTuple):
    comment: Subject
    last: Decision | None
    choice: Choice


def _choose_steps(channel: Channel, ids: list[int], choose: Chooser) -> list[_Step]:
    columns = select(*(getattr(StoredComment, name) for name in Subject._fields))
    comments = map(Subject._make, db.session.execute(columns.where(StoredComment.id.in_(ids))))
    histories = defaultdict(list)
    decisions = select(Decision).where(Decision.comment_id.in_(ids)).order_by(Decision.id.desc())
    for decision in db.session.scalars(decisions.execution_options(populate_existing=True)):
        histories[decision.comment_id].append(decision)
    return [
        _Step(comment, next(iter(histories[comment.id]), None), choice)
        for comment in comments
        if comment.channel_id == channel.id and (choice := choose(comment, histories[comment.id]))
    ]


def _store(entry: AuditEntry, steps: list[_Step], rows: list[dict[str, Any]]) -> None:
    connection = db.session.connection()
    earlier = update(Decision).where(Decision.comment_id.in_([step.comment.id for step in steps]))
    unfinished = Decision.state.not_in(SETTLED)
    connection.execute(earlier.where(unfinished).values(state=Delivery.REPLACED))
    connection.execute(earlier.where(Decision.check_at.is_distinct_from(None)).values(check_at=None))
    batch = insert(Decision).values(
        channel_id=entry.channel_id, batch_id=entry.id, created_at=entry.created_at
    )
    connection.execute(batch, rows)
    for action in {step.choice.action for step in steps}:
        changed = [step.comment.id for step in steps if step.choice.action is action]
        connection.execute(update(StoredComment).where(StoredComment.id.in_(changed)).values(action=action))
    request_search(
        step.comment.video_id for step in steps if Action.KEEP in (step.comment.action, step.choice.action)
    )


def _authorship(restored: Decision | None, actor: Actor, automatic: bool) -> dict[str, Any]:
    return {
        "actor_name": restored.actor_name if restored else actor.name,
        "automatic": restored.automatic if restored else automatic,
        "restored_batch_id": restored and restored.origin_batch_id,
        "outdated": bool(restored and restored.outdated),
    }


def _plan(channel: Channel, step: _Step, threats: Iterator[SendPriority]) -> dict[str, Any]:
    comment, last, choice = step
    unfinished = last is not None and last.state is not Delivery.DONE
    in_doubt = last is not None and unfinished and (last.may_have_arrived or last.in_doubt)
    undecided_visibility = comment.visibility
    if last is not None and (comment.action is not None or last.state is Delivery.PENDING):
        undecided_visibility = last.undecided_visibility
    wanted = WANTED[choice.action] if choice.action else undecided_visibility
    gone = comment.visibility in GONE
    needs_call = not gone and not channel.imported and (wanted is not comment.visibility or in_doubt)
    is_threat = needs_call and comment.priority >= THREAT_PRIORITY
    return {
        "comment_id": comment.id,
        "action": choice.action,
        "earlier_action": choice.earlier_action,
        "undecided_visibility": undecided_visibility,
        "wanted": wanted,
        "priority": int(next(threats) if is_threat else SendPriority.ROUTINE),
        "not_before": now() + UNDO_TIME if choice.action in FINAL_ACTIONS else now(),
        "state": Delivery.PENDING if needs_call else Delivery.DONE,
        "note": ALREADY_GONE if gone else None,
        "in_doubt": in_doubt,
    }
