"""Tells a stalled worker from a quiet channel: jobs record a heartbeat even when idle."""

import shutil
import urllib.request
from collections.abc import Collection
from datetime import timedelta
from typing import Literal

import structlog
from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, select, update
from sqlalchemy.exc import DatabaseError

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.installation import Heartbeat

HEARTBEAT_EVERY = timedelta(seconds=20)
STALLED_AFTER = timedelta(minutes=5)
FAILURES_BEFORE_STALLED = 3
LEAST_FREE_BYTES = 50 * 10**6

blueprint = Blueprint("health", __name__)
log = structlog.get_logger()


@transaction()
def record_heartbeat(job: str, all_jobs: Collection[str], failed: bool = False) -> None:
    known = db.session.scalars(select(Heartbeat).execution_options(populate_existing=True))
    heartbeats = {heartbeat.job: heartbeat for heartbeat in known}
    if heartbeats.keys() != set(all_jobs):
        # A job that was dropped must not look stalled, and one that never finishes must.
        db.session.execute(delete(Heartbeat).where(Heartbeat.job.not_in(all_jobs)))
        rows = [{"job": name, "finished_at": now()} for name in all_jobs]
        db.session.execute(upsert(Heartbeat).on_conflict_do_nothing(), rows)
    last, change = heartbeats.get(job), update(Heartbeat).filter_by(job=job)
    if failed:
        db.session.execute(change.values(failures=Heartbeat.failures + 1))
    elif last and (last.failures or abs(now() - last.finished_at) > HEARTBEAT_EVERY):
        db.session.execute(change.values(finished_at=now(), failures=0))


def worker_state() -> Literal["working", "stalled", "not started"]:
    """One job that hangs or keeps failing is enough to count as stalled."""
    heartbeats = db.session.execute(select(Heartbeat.finished_at, Heartbeat.failures)).all()
    if not heartbeats:
        return "not started"
    # A time in the future is no sign of life: the clock has been set back since.
    stalled = any(
        abs(now() - finished_at) >= STALLED_AFTER or failures >= FAILURES_BEFORE_STALLED
        for finished_at, failures in heartbeats
    )
    return "stalled" if stalled else "working"


def disk_problem() -> str | None:
    """Asked of the disk itself, since a full one can record no failure."""
    settings = current_settings()
    if not settings.uses_sqlite or (free := shutil.disk_usage(settings.home).free) >= LEAST_FREE_BYTES:
        return None
    return (
        f"The disk that holds Replyguard's data is full ({free // 10**6} MB free), "
        "so new comments and decisions may not be saved. Free some space."
    )


def send_heartbeat() -> bool:
    """Call the operator's monitor while all is well, since a dead process can send no alert."""
    url = current_settings().heartbeat_url
    if url and worker_state() == "working":
        try:
            urllib.request.urlopen(url, timeout=10).close()
        except OSError as error:
            log.warning("heartbeat failed", cause=str(error))
    return False


@blueprint.get("/healthz")
def web_health() -> ResponseReturnValue:
    return {"database": "ok", "worker": worker_state()}


@blueprint.get("/healthz/worker")
def worker_health() -> ResponseReturnValue:
    state = worker_state()
    return {"worker": state}, 200 if state == "working" else 503


@blueprint.errorhandler(DatabaseError)
def database_down(_error: DatabaseError) -> ResponseReturnValue:
    return {"database": "unreachable"}, 503
