"""The one place that commits.

Every write happens inside `transaction()`, used as a `with` block or as a decorator. Transactions nest, and
only the outermost commits, so a function that writes is complete when called alone and can also be one part
of a larger change. Nothing waits for the network or the model inside a transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from replyguard_server.database import db

_OPEN = "in_transaction"


def in_transaction() -> bool:
    return _OPEN in db.session.info


@contextmanager
def transaction() -> Iterator[None]:
    """Commit at the end of the outermost block, or roll back if an exception leaves it."""
    if in_transaction():
        yield
        return
    db.session.info[_OPEN] = True
    try:
        yield
        db.session.commit()  # noqa: TID251
    except BaseException:
        db.session.rollback()
        raise
    finally:
        del db.session.info[_OPEN]
