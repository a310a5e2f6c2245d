"""The log of who, or which rule, did what."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.decisions import AuditEntry, Decision, Delivery


class Actor(NamedTuple):
    name: str
    account_id: int | None = None


@transaction()
def record(channel_id: int, actor: Actor, summary: str, author_id: str | None = None) -> AuditEntry:
    entry = AuditEntry(
        channel_id=channel_id,
        actor_name=actor.name,
        account_id=actor.account_id,
        summary=summary,
        author_id=author_id,
    )
    db.session.add(entry)
    db.session.flush()
    return entry


def entries(channel_id: int, before_id: int | None = None, limit: int = 50) -> Sequence[AuditEntry]:
    query = select(AuditEntry).filter_by(channel_id=channel_id).order_by(AuditEntry.id.desc()).limit(limit)
    if before_id is not None:
        query = query.where(AuditEntry.id < before_id)
    return db.session.scalars(query).all()


def deliveries(entry_ids: Sequence[int]) -> dict[int, dict[Delivery, int]]:
    """How the decisions of each entry have fared."""
    counts: dict[int, dict[Delivery, int]] = defaultdict(dict)
    for entry_id, state, count in db.session.execute(
        select(Decision.batch_id, Decision.state, func.count())
        .where(Decision.batch_id.in_(entry_ids))
        .group_by(Decision.batch_id, Decision.state)
    ):
        counts[entry_id][state] = count
    return counts
