"""A channel's learning: reading it, turning it on and off, and resetting it."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select

from replyguard_detector.learning.preferences import Preferences
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.database import db, upsert
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.transactions import transaction
from replyguard_server.detection import current_detector
from replyguard_server.tables.decisions import Decision
from replyguard_server.tables.learning import Learning

# Starts over on the stored comments, from the newest.
APPLY_ANEW = {"applied_to_time": datetime(9000, 1, 1, tzinfo=UTC)}
_FORGET: dict[str, Any] = {"preferences": None, "tallies": {}, "learnt_at": None, **APPLY_ANEW}


def learning_of(channel_id: int) -> Learning:
    saved = db.session.get(Learning, channel_id, populate_existing=True)
    return saved or Learning(channel_id=channel_id, enabled=True, reset_at_decision=0, tallies={})


def preferences_of(channel_id: int) -> Preferences | None:
    query = select(Learning.preferences, Learning.model_version).filter_by(channel_id=channel_id)
    saved, version = db.session.execute(query).first() or (None, None)
    return Preferences.from_bytes(saved) if saved and version == current_detector().version else None


def latest_decision(channel_id: int, *conditions: ColumnElement[bool]) -> int:
    query = select(func.max(Decision.id)).filter_by(channel_id=channel_id).where(*conditions)
    return db.session.scalar(query) or 0


def has_new_decisions(learning: Learning) -> bool:
    since = learning.learnt_to_decision if learning.learnt_at else learning.reset_at_decision
    by_a_person = ~Decision.automatic | Decision.restored_batch_id.is_not(None)
    return latest_decision(learning.channel_id, Decision.id > since, by_a_person) > 0


@transaction()
def save_learning(channel_id: int, **values: Any) -> None:
    if lock_channel(channel_id):
        change = upsert(Learning).values(channel_id=channel_id, **values)
        db.session.execute(change.on_conflict_do_update(index_elements=["channel_id"], set_=values))


@transaction()
def switch_learning(channel_id: int, enabled: bool, actor: Actor) -> None:
    """Once it is on again, it also learns from the decisions made meanwhile."""
    lock_channel(channel_id)
    if enabled != learning_of(channel_id).enabled:
        save_learning(channel_id, enabled=enabled, **_FORGET)
        audit.record(channel_id, actor, f"Turned learning {'on' if enabled else 'off'}")


@transaction()
def reset_learning(channel_id: int, actor: Actor) -> None:
    """The decisions made so far stand, but teach nothing any more."""
    lock_channel(channel_id)
    save_learning(channel_id, reset_at_decision=latest_decision(channel_id), **_FORGET)
    audit.record(channel_id, actor, "Reset what was learnt")
