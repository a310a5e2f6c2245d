"""Adds decisions to comments' histories, and works out what YouTube must be told."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import latest_decisions
from replyguard_server.pile_ons.requests import request_search
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import GONE, THREAT_PRIORITY, Action, StoredComment, Visibility
from replyguard_server.tables.decisions import FINAL_ACTIONS, AuditEntry, Decision, Delivery
from replyguard_server.wording import counted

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
    visibility: Visibility
    priority: int
    action: Action | None


class Choice(NamedTuple):
    """The action that a comment gets, and the one that an undo would go back to."""

    action: Action | None
    earlier_action: Action | None


class Outcome(NamedTuple):
    # None when nothing changed.
    batch_id: int | None
    count: int  # type: ignore[assignment]
    skipped: int


# Given a comment and its latest decision, what to do next, or None to leave the comment alone.
Chooser = Callable[[Subject, Decision | None], Choice | None]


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
    entry = None
    for at in range(0, len(ids), CHUNK):
        with transaction():
            lock_channel(channel.id)
            if choices := _plan_chunk(channel, ids[at : at + CHUNK], choose):
                entry = entry or audit.record(channel.id, actor, summary)
                count += len(choices)
                entry.summary = summary.format(counted(count, "comment"))
                _store(choices, entry, automatic)
    return Outcome(entry.id if entry else None, count, len(ids) - count)


def _plan_chunk(channel: Channel, ids: list[int], choose: Chooser) -> list[tuple[Subject, dict[str, Any]]]:
    columns = select(*(getattr(StoredComment, name) for name in Subject._fields))
    comments = map(Subject._make, db.session.execute(columns.where(StoredComment.id.in_(ids))))
    latest = latest_decisions(ids)
    return [
        (comment, _plan(channel, comment, latest.get(comment.id), choice))
        for comment in comments
        if comment.channel_id == channel.id and (choice := choose(comment, latest.get(comment.id)))
    ]


def _store(choices: list[tuple[Subject, dict[str, Any]]], entry: AuditEntry, automatic: bool) -> None:
    connection = db.session.connection()
    earlier = update(Decision).where(Decision.comment_id.in_([comment.id for comment, _ in choices]))
    unfinished = Decision.state.not_in([Delivery.DONE, Delivery.REPLACED])
    connection.execute(earlier.where(unfinished).values(state=Delivery.REPLACED))
    connection.execute(earlier.where(Decision.check_at.is_distinct_from(None)).values(check_at=None))
    batch = insert(Decision).values(
        channel_id=entry.channel_id,
        batch_id=entry.id,
        actor_name=entry.actor_name,
        automatic=automatic,
        created_at=entry.created_at,
    )
    connection.execute(batch, [choice for _, choice in choices])
    for action in {choice["action"] for _, choice in choices}:
        changed = [comment.id for comment, choice in choices if choice["action"] is action]
        connection.execute(update(StoredComment).where(StoredComment.id.in_(changed)).values(action=action))
    request_search(
        comment.video_id for comment, choice in choices if Action.KEEP in (comment.action, choice["action"])
    )


def _plan(channel: Channel, comment: Subject, last: Decision | None, choice: Choice) -> dict[str, Any]:
    unfinished = last is not None and last.state is not Delivery.DONE
    in_doubt = last is not None and unfinished and (last.may_have_arrived or last.in_doubt)
    undecided_visibility = comment.visibility
    if last is not None and (comment.action is not None or unfinished):
        undecided_visibility = last.undecided_visibility
    wanted = WANTED[choice.action] if choice.action else undecided_visibility
    gone = comment.visibility in GONE
    needs_call = not gone and not channel.imported and (wanted is not comment.visibility or in_doubt)
    return {
        "comment_id": comment.id,
        "action": choice.action,
        "earlier_action": choice.earlier_action,
        "undecided_visibility": undecided_visibility,
        "wanted": wanted,
        "urgent": comment.priority >= THREAT_PRIORITY,
        "not_before": now() + UNDO_TIME if choice.action in FINAL_ACTIONS else now(),
        "state": Delivery.PENDING if needs_call else Delivery.DONE,
        "note": ALREADY_GONE if gone else None,
        "in_doubt": in_doubt,
    }
