"""Queues, reschedules and finishes sync tasks."""

from datetime import datetime

from sqlalchemy import case, delete, select, update

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.scanning.state import TaskState
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.sync_tasks import PURPOSE_RANKS, Purpose, SyncTask, Urgency

# The subjects of recurring tasks that treat recent videos apart from the rest.
YOUNG = "young"
ALL = "all"
# Unless the channel is watched, these run once and then wait until they are queued again.
RECURRING = (Purpose.POLL, Purpose.UPLOADS, Purpose.COUNTS, Purpose.HELD, Purpose.SWEEP)


@transaction()
def queue(
    channel_id: int,
    purpose: Purpose,
    subject: str = "",
    *,
    urgency: Urgency = Urgency.CHANGES,
    video_id: int | None = None,
    due_at: datetime | None = None,
    state: TaskState | None = None,
) -> None:
    """Add the task. If it exists already, it keeps its state and is only brought forward."""
    due_at = due_at or now()
    identity = {"channel_id": channel_id, "purpose": purpose, "subject": subject}
    new = upsert(SyncTask).values(
        **identity,
        video_id=video_id,
        rank=urgency + PURPOSE_RANKS[purpose],
        due_at=due_at,
        state=state.model_dump(mode="json") if state else {},
    )
    # A failing task keeps its backoff.
    later = (SyncTask.due_at > due_at) & (SyncTask.failures == 0) & (SyncTask.restarts == 0)
    sooner = {
        "due_at": case((later | SyncTask.due_at.is_(None), new.excluded.due_at), else_=SyncTask.due_at),
        "rank": case((SyncTask.rank > new.excluded.rank, new.excluded.rank), else_=SyncTask.rank),
    }
    db.session.execute(new.on_conflict_do_update(index_elements=list(identity), set_=sooner))


@transaction()
def make_due(channel_id: int, purpose: Purpose, subject: str, changes: TaskState) -> None:
    """Make an existing task due now, even if it was failing, and set the fields given in `changes`."""
    identity = {"channel_id": channel_id, "purpose": purpose, "subject": subject}
    before = db.session.scalar(select(SyncTask.state).filter_by(**identity)) or {}
    state = before | changes.model_dump(mode="json", exclude_unset=True)
    db.session.execute(update(SyncTask).filter_by(**identity).values(due_at=now(), failures=0, state=state))


@transaction()
def reschedule(task: SyncTask, state: TaskState, due_at: datetime) -> None:
    """Save the task's progress after a successful run. A task that is due at once keeps its place in line."""
    next_run: datetime | None = due_at
    if due_at <= now():
        next_run = task.due_at
    elif task.purpose in RECURRING and not is_watched(task.channel_id):
        next_run = None
    restarts = task.restarts if state.cursor else 0
    db.session.connection().execute(
        update(SyncTask)
        .filter_by(id=task.id)
        .values(
            due_at=next_run,
            state=state.model_dump(mode="json"),
            failures=0,
            restarts=restarts,
            problem=task.problem if restarts > 1 else None,
        )
    )


@transaction()
def finish(task: SyncTask) -> None:
    db.session.connection().execute(delete(SyncTask).filter_by(id=task.id))


def is_watched(channel_id: int) -> bool:
    return bool(db.session.scalar(select(Channel.watched).filter_by(id=channel_id)))
