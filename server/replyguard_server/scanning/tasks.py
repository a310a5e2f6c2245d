"""Adds to the tasks of a channel. The caller commits."""

from datetime import datetime
from typing import Any

from sqlalchemy import case, select, update

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.tables.sync_tasks import Purpose, SyncTask, Urgency

# The subjects of routines that treat recent videos apart from the rest.
YOUNG = "young"
ALL = "all"


def rank(purpose: Purpose, urgency: Urgency) -> int:
    return urgency + list(Purpose).index(purpose)


def queue(
    channel_id: int,
    purpose: Purpose,
    subject: str = "",
    *,
    urgency: Urgency = Urgency.CHANGES,
    video_id: int | None = None,
    due_at: datetime | None = None,
    **state: Any,
) -> None:
    """Add the task. If it is there already, it keeps its progress and is brought forward."""
    due_at = due_at or now()
    identity = {"channel_id": channel_id, "purpose": purpose, "subject": subject}
    new = upsert(SyncTask).values(
        **identity, video_id=video_id, rank=rank(purpose, urgency), due_at=due_at, state=state
    )
    # One that is failing keeps its pause.
    later = (SyncTask.due_at > due_at) & (SyncTask.failures == 0) & (SyncTask.restarts == 0)
    sooner = {
        "due_at": case((later | SyncTask.due_at.is_(None), new.excluded.due_at), else_=SyncTask.due_at),
        "rank": case((SyncTask.rank > new.excluded.rank, new.excluded.rank), else_=SyncTask.rank),
    }
    db.session.execute(new.on_conflict_do_update(index_elements=list(identity), set_=sooner))


def make_due(channel_id: int, purpose: Purpose, subject: str = "", **state: Any) -> None:
    """Make an existing task due now, even if it was failing, and add to its state."""
    identity = {"channel_id": channel_id, "purpose": purpose, "subject": subject}
    before = db.session.scalar(select(SyncTask.state).filter_by(**identity)) or {}
    db.session.execute(
        update(SyncTask).filter_by(**identity).values(due_at=now(), failures=0, state=before | state)
    )
