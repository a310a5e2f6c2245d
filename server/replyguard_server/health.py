"""Tells a stalled worker from a quiet channel: jobs record a heartbeat even when idle."""

import urllib.request
from collections.abc import Collection
from datetime import timedelta
from typing import Literal

import structlog
from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, func, select
from sqlalchemy.exc import DatabaseError

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.installation import Heartbeat

HEARTBEAT_EVERY = timedelta(seconds=20)
STALLED_AFTER = timedelta(minutes=5)

blueprint = Blueprint("health", __name__)
log = structlog.get_logger()


@transaction()
def record_heartbeat(job: str, all_jobs: Collection[str]) -> None:
    last = db.session.scalar(select(Heartbeat.finished_at).filter_by(job=job))
    if last is None or abs(now() - last) > HEARTBEAT_EVERY:
        # A job that was renamed or dropped would otherwise look stalled for ever.
        db.session.execute(delete(Heartbeat).where(Heartbeat.job.not_in(all_jobs)))
        fresh = {"finished_at": now()}
        new = upsert(Heartbeat).values(job=job, **fresh)
        db.session.execute(new.on_conflict_do_update(index_elements=["job"], set_=fresh))


def worker_state() -> Literal["working", "stalled", "not started"]:
    """One job that hangs or keeps failing is enough to count as stalled."""
    oldest = db.session.scalar(select(func.min(Heartbeat.finished_at)))
    if oldest is None:
        return "not started"
    return "working" if now() - oldest < STALLED_AFTER else "stalled"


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
