"""Undo, which puts each comment back as it was before a decision."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import dropwhile

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import aliased

from replyguard_detector.errors import ReplyguardError
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.actions import is_final, may_reject
from replyguard_server.decisions.history import Choice, History, Outcome, Subject, add_decisions
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action, StoredComment, Visibility
from replyguard_server.tables.decisions import FINAL_ACTIONS, AuditEntry, Decision, Delivery

RECENT = timedelta(minutes=10)
TOO_LATE = "The rejection has gone to YouTube and is final, so it cannot be undone."
NOT_ALLOWED = "The owner has not allowed you to reject or ban, or to undo a rejection."
EDITED = "The text has been edited since, so an undo does not publish it. Read it under Held first."


def undo(
    channel: Channel, actor: Actor, comment_ids: Iterable[int] | None = None, batch_id: int | None = None
) -> Outcome:
    """Undo the latest decision on each comment. With `batch_id`, only decisions of that batch are undone."""
    if comment_ids is None:
        comment_ids = db.session.scalars(select(Decision.comment_id).filter_by(batch_id=batch_id)).all()
    may_overturn = may_reject(channel, actor)
    refusals = []

    def choose(comment: Subject, history: History) -> Choice | None:
        if not history or comment.action is None or batch_id not in (None, history[0].origin_batch_id):
            return None
        choice = _choice_before(history)
        if is_final(comment, history):
            refusals.append(TOO_LATE)
        elif comment.action in FINAL_ACTIONS and not may_overturn:
            refusals.append(NOT_ALLOWED)
        elif _would_publish_an_edit(comment, history[0], choice):
            refusals.append(EDITED)
        else:
            return choice
        return None

    outcome = add_decisions(channel, comment_ids, choose, actor, "Undo the decision on {}")
    if refusals and not outcome.count:
        raise ReplyguardError(refusals[0])
    return outcome


def _choice_before(history: History) -> Choice:
    last = history[0]
    # An undo stands in for the decision that it restored, so the search starts before that one.
    _, *before = dropwhile(lambda step: step.batch_id != last.origin_batch_id, history)
    restored = next((step for step in before if step.action and step.action is last.earlier_action), None)
    if restored is None:
        return Choice(last.earlier_action, None)
    if restored.action is Action.KEEP and restored.outdated:
        return Choice(None, None)
    return Choice(restored.action, restored.earlier_action, restored)


def _would_publish_an_edit(comment: Subject, last: Decision, choice: Choice) -> bool:
    publishes = choice.action is None and last.undecided_visibility is Visibility.PUBLISHED
    return last.outdated and publishes and comment.visibility is Visibility.HELD


def undoable_batches(channel: Channel, actor: Actor, batch_ids: Collection[int]) -> set[int]:
    """Those that have a decision which still stands, and which the actor can take back."""
    last, any_step = aliased(Decision), aliased(Decision)
    latest = select(func.max(any_step.id)).where(any_step.comment_id == Decision.comment_id)
    can_undo: ColumnElement[bool] = last.action.not_in(FINAL_ACTIONS)
    if may_reject(channel, actor):
        can_undo |= ~last.may_have_arrived | last.state.in_([Delivery.FAILED, Delivery.UNCONFIRMED])
    standing = (
        select(Decision.id)
        .join(StoredComment)
        .join(last, last.id == latest.correlate(Decision).scalar_subquery())
        .where(Decision.batch_id == AuditEntry.id, StoredComment.action.is_not(None), can_undo)
        .where(func.coalesce(last.restored_batch_id, last.batch_id) == AuditEntry.id)
    )
    return set(
        db.session.scalars(select(AuditEntry.id).where(AuditEntry.id.in_(batch_ids), standing.exists()))
    )


def recent_bulk_decision(channel: Channel, actor: Actor) -> AuditEntry | None:
    """What the actor did last, if that was a decision on several comments that can still be undone."""
    newest = select(AuditEntry).filter_by(channel_id=channel.id).order_by(AuditEntry.id.desc()).limit(200)
    entry = next(
        (entry for entry in db.session.scalars(newest) if entry.account_id == actor.account_id), None
    )
    if entry is None or entry.created_at < now() - RECENT:
        return None
    is_bulk = db.session.scalar(select(Decision.id).filter_by(batch_id=entry.id).offset(1).limit(1))
    return entry if is_bulk and undoable_batches(channel, actor, [entry.id]) else None
