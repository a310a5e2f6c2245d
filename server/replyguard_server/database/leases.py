"""Named leases in the database: one holder at a time, and a dead holder is replaced."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import delete, select, update

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.installation import LeaseRow


@dataclass(frozen=True)
class Lease:
    name: str
    holder: str

    @transaction()
    def renew(self) -> bool:
        """Keep the lease. False if another has taken it over."""
        mine = update(LeaseRow).filter_by(name=self.name, holder=self.holder)
        return bool(db.session.connection().execute(mine.values(renewed_at=now())).rowcount)


def _claim(lease: Lease, timeout: timedelta) -> bool:
    abandoned = LeaseRow.renewed_at <= now() - timeout
    # Looking first spares a busy SQLite database a write.
    if db.session.scalar(select(LeaseRow.name).filter_by(name=lease.name).where(~abandoned)):
        return False
    values = {"holder": lease.holder, "renewed_at": now()}
    claim = upsert(LeaseRow).values(name=lease.name, **values)
    with transaction():
        claimed = db.session.scalar(
            claim.on_conflict_do_update(index_elements=["name"], set_=values, where=abandoned).returning(
                LeaseRow.name
            )
        )
    return claimed is not None


@contextmanager
def lease(name: str, timeout: timedelta) -> Iterator[Lease | None]:
    """Yield the lease, or None if another holder has renewed it within `timeout`."""
    held = Lease(name, uuid4().hex)
    if not _claim(held, timeout):
        yield None
        return
    try:
        yield held
    except BaseException:
        db.session.rollback()  # After a failed query PostgreSQL accepts nothing else.
        raise
    finally:
        with transaction():
            db.session.execute(delete(LeaseRow).filter_by(name=name, holder=held.holder))


def do_if_due(
    name: str, timeout: timedelta, find: Callable[[], int | None], do: Callable[[int], None]
) -> bool:
    """Under the lease, pass the id that `find` gives to `do`. Return whether anything was done."""
    if find() is None:
        return False
    with lease(name, timeout) as held:
        # Found again, since the last holder may have just done it.
        if held is None or (due := find()) is None:
            return False
        do(due)
        return True
