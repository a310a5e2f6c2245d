"""What people do to comments. Each is stored at once, and sent to YouTube by the worker."""

from collections.abc import Collection, Container, Iterable

from sqlalchemy import case, update

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.accounts import members
from replyguard_server.audit import Actor
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import has_failed, is_pending
from replyguard_server.decisions.history import Choice, History, Outcome, Subject, add_decisions
from replyguard_server.tables.accounts import Account
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import GONE, Action, Visibility
from replyguard_server.tables.decisions import FINAL_ACTIONS, Decision, Delivery, SendPriority
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import why_cannot_act

SUMMARIES = {
    Action.KEEP: "Keep {}",
    Action.HOLD: "Hold {}",
    Action.REJECT: "Reject {}",
    Action.BAN: "Reject {} and ban who wrote it",
}
_HURRIED = case(
    (Decision.priority == int(SendPriority.ROUTINE), int(SendPriority.HURRIED)), else_=Decision.priority
)


def may_reject(channel: Channel, actor: Actor) -> bool:
    """Overturning a rejection takes this right too. An actor without an account is the operator."""
    return actor.account_id is None or members.may_reject(
        channel, db.session.get_one(Account, actor.account_id)
    )


def is_final(comment: Subject, history: History) -> bool:
    return comment.visibility is Visibility.REJECTED or any(last.final for last in history[:1])


def _stands(comment: Subject, last: Decision) -> bool:
    """Whether the last decision is pending or still in effect."""
    in_effect = last.state is Delivery.DONE and comment.visibility in (last.wanted, *GONE)
    return in_effect or last.state is Delivery.PENDING


def decide(
    channel: Channel,
    comment_ids: Iterable[int],
    action: Action,
    actor: Actor,
    seen_texts: Container[int | None] | None = None,
) -> Outcome:
    """Skips what YouTube cannot change: the channel's own comments and rejected ones.

    `seen_texts` has the hashes of the texts that the person saw. A comment with another text is skipped too.
    """
    if action is not Action.KEEP and (reason := why_cannot_act(channel)):
        raise ReplyguardError(reason)
    may_overturn = may_reject(channel, actor)

    def choose(comment: Subject, history: History) -> Choice | None:
        last = history[0] if history else None
        if is_final(comment, history) or (comment.action in FINAL_ACTIONS and not may_overturn):
            return None
        if seen_texts is not None and comment.text_hash not in seen_texts:
            return None
        if action is not Action.KEEP and comment.author_id == channel.youtube_id:
            return None
        if action is Action.BAN and comment.visibility in GONE:
            return None
        is_repeat = comment.action is action
        if is_repeat and last and _stands(comment, last):
            return Choice(action, action) if last.automatic else None
        # An undo must never be what rejects a comment, or repeat what did not take effect.
        if is_repeat or comment.action in FINAL_ACTIONS:
            return Choice(action, last.earlier_action if last else None)
        return Choice(action, comment.action)

    return add_decisions(channel, comment_ids, choose, actor, SUMMARIES[action])


@transaction()
def retry(channel: Channel, actor: Actor, comment_ids: Collection[int] | None = None) -> Outcome:
    """Send failed decisions again: those on the given comments, or all. Edited text is never published."""
    failed = has_failed(channel.id) & ~(Decision.outdated & (Decision.wanted == Visibility.PUBLISHED))
    if not may_reject(channel, actor):
        failed &= Decision.wanted != Visibility.REJECTED
    if comment_ids is not None:
        failed &= Decision.comment_id.in_(comment_ids)
    lock_channel(channel.id)
    again = (
        update(Decision)
        .where(failed)
        .values(state=Delivery.PENDING, attempts=0, alerted=False, note=None, priority=_HURRIED)
    )
    count = len(db.session.scalars(again.returning(Decision.id)).all())
    entry = audit.record(channel.id, actor, f"Retry {counted(count, 'failed decision')}") if count else None
    return Outcome(entry.id if entry else None, count, len(comment_ids) - count if comment_ids else 0)


@transaction()
def dismiss_failures(channel: Channel, actor: Actor) -> None:
    lock_channel(channel.id)
    dismissal = update(Decision).where(has_failed(channel.id)).values(dismissed=True)
    if count := len(db.session.scalars(dismissal.returning(Decision.id)).all()):
        audit.record(channel.id, actor, f"Dismissed {counted(count, 'failed decision')}")


@transaction()
def send_now(channel: Channel) -> None:
    """Skip the wait for more decisions to share a call. A rejection still waits out its undo time."""
    lock_channel(channel.id)
    db.session.execute(update(Decision).where(is_pending(channel.id)).values(priority=_HURRIED))
