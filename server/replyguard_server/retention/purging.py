"""Takes deleted text out of the database's files."""

from datetime import timedelta

from sqlalchemy import delete, func, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.compaction import compact
from replyguard_server.database.leases import do_if_due
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.comments import StoredComment
from replyguard_server.tables.installation import PurgeRequest

# A purge rewrites everything, so a large database lets more erasures gather for one.
WAIT_PER_COMMENT = timedelta(milliseconds=100)
LONGEST_WAIT = timedelta(days=1)
RETRY_AFTER = timedelta(minutes=30)


@transaction()
def request_purge(*, at_once: bool = False) -> None:
    size = 0 if at_once else db.session.scalar(select(func.max(StoredComment.id))) or 0
    db.session.add(PurgeRequest(due_at=now() + min(size * WAIT_PER_COMMENT, LONGEST_WAIT)))


def purge_due(*, early: bool = False) -> bool:
    """`early` does not wait for more erasures to gather."""
    by = now() + LONGEST_WAIT if early else now()
    due = select(PurgeRequest.id).where(PurgeRequest.due_at <= by).limit(1)
    return do_if_due("purge", RETRY_AFTER, lambda: db.session.scalar(due), lambda _: _purge())


def _purge() -> None:
    # Postponed first, so that a purge that fails, as on a full disk, is neither lost nor repeated at once.
    postponement = update(PurgeRequest).values(due_at=now() + RETRY_AFTER)
    with transaction():
        covered = db.session.scalars(postponement.returning(PurgeRequest.id)).all()
    if compact():
        with transaction():
            db.session.execute(delete(PurgeRequest).where(PurgeRequest.id.in_(covered)))
