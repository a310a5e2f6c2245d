"""Steers each database to the plan that the indexes were designed for."""

from typing import Any, TypeVar

from sqlalchemy import Index, Select, func, select
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler

from replyguard_server.database import db, is_sqlite
from replyguard_server.tables.comments import StoredComment

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])

# SQLAlchemy's SQLite dialect would drop the hint.
SQLiteCompiler.get_from_hint_text = lambda self, table, text: text  # type: ignore[method-assign]

POSTGRESQL_SETTINGS = {
    # How many rows a word or a video matches varies too much for one plan to serve all.
    "plan_cache_mode": "force_custom_plan",
    # Compiling or starting helpers takes longer than these queries.
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    "random_page_cost": "1.1",
    "enable_seqscan": "off",
}


def using(index: Index, query: Query) -> Query:
    """SQLite has no statistics to choose an index by, so it is told."""
    return query.with_hint(StoredComment, f"INDEXED BY {index.name}", "sqlite")


def plan_for_quick_answers() -> None:
    """Holds until the transaction ends."""
    if not is_sqlite():
        db.session.execute(select(*(func.set_config(*item, True) for item in POSTGRESQL_SETTINGS.items())))
