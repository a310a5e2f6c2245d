"""What people do to comments. Each is stored at once, and sent to YouTube by the worker."""

from collections.abc import Collection, Iterable

from sqlalchemy import select, update

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.decisions.delivery import has_failed, is_pending
from replyguard_server.decisions.history import Choice, Outcome, Subject, add_decisions
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import GONE, Action, Visibility
from replyguard_server.tables.decisions import FINAL_ACTIONS, Decision, Delivery
from replyguard_server.wording import counted
from replyguard_server.youtube.connection import why_cannot_act

SUMMARIES = {
    Action.KEEP: "Keep {}",
    Action.HOLD: "Hold {}",
    Action.REJECT: "Reject {}",
    Action.BAN: "Reject {} and ban who wrote it",
}


def _is_final(comment: Subject, last: Decision | None) -> bool:
    return comment.visibility is Visibility.REJECTED or (last is not None and last.final)


def _stands(comment: Subject, last: Decision) -> bool:
    """Whether a person's last decision is pending or still in effect, so that repeating it is pointless."""
    in_effect = last.state is Delivery.DONE and comment.visibility in (last.wanted, *GONE)
    return not last.automatic and (in_effect or last.state is Delivery.PENDING)


def decide(channel: Channel, comment_ids: Iterable[int], action: Action, actor: Actor) -> Outcome:
    """Skips what YouTube cannot change: the channel's own comments and rejected ones."""
    if action is not Action.KEEP and (reason := why_cannot_act(channel)):
        raise ReplyguardError(reason)

    def choose(comment: Subject, last: Decision | None) -> Choice | None:
        if _is_final(comment, last):
            return None
        if action is not Action.KEEP and comment.author_id == channel.youtube_id:
            return None
        if action is Action.BAN and comment.visibility in GONE:
            return None
        if comment.action is action and last and _stands(comment, last):
            return None
        # An undo must never be what rejects a comment.
        return Choice(action, None if comment.action in (action, *FINAL_ACTIONS) else comment.action)

    return add_decisions(channel, comment_ids, choose, actor, SUMMARIES[action])


def undo(
    channel: Channel, actor: Actor, comment_ids: Iterable[int] | None = None, batch_id: int | None = None
) -> Outcome:
    """Undo the latest decision on each comment. With `batch_id`, only decisions of that batch are undone."""
    if comment_ids is None:
        comment_ids = db.session.scalars(select(Decision.comment_id).filter_by(batch_id=batch_id)).all()
    too_late = []

    def choose(comment: Subject, last: Decision | None) -> Choice | None:
        if last is None or comment.action is None or batch_id not in (None, last.batch_id):
            return None
        if _is_final(comment, last):
            too_late.append(comment.id)
            return None
        return Choice(last.earlier_action, None)

    outcome = add_decisions(channel, comment_ids, choose, actor, "Undo the decision on {}")
    if too_late and not outcome.count:
        raise ReplyguardError("The rejection has gone to YouTube and is final, so it cannot be undone.")
    return outcome


@transaction()
def retry(channel: Channel, actor: Actor, comment_ids: Collection[int] | None = None) -> Outcome:
    """Send failed decisions again: those on the given comments, or all."""
    failed = has_failed(channel.id)
    if comment_ids is not None:
        failed &= Decision.comment_id.in_(comment_ids)
    lock_channel(channel.id)
    again = (
        update(Decision)
        .where(failed)
        .values(state=Delivery.PENDING, attempts=0, alerted=False, note=None, urgent=True)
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
    db.session.execute(update(Decision).where(is_pending(channel.id)).values(urgent=True))
