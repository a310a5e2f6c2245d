"""Finds the id that made a batch fail. A read costs a fiftieth of a retry, so reads come first."""

from collections.abc import Sequence

from replyguard_server.database.transactions import transaction
from replyguard_server.outbox.batches import Batch, Item, amend, mark_done, mark_gone
from replyguard_server.tables.comments import Visibility
from replyguard_server.youtube.client import YouTube

MOST_HELD_PAGES = 20


@transaction()
def set_apart(items: Sequence[Item], suspects: Sequence[Item] = ()) -> None:
    """Send the suspects apart from the rest. If none or all are suspects, split the batch in half."""
    others = [item for item in items if item not in suspects]
    half = len(items) // 2
    for lot in (suspects, others) if suspects and others else (items[:half], items[half:]):
        if lot:
            amend(lot, lot=min(item.id for item in lot))


def set_legacy_apart(items: Sequence[Item]) -> None:
    """Newer ids begin with "Ug". That is not documented, so the others are only suspects."""
    set_apart(items, [item for item in items if not item.youtube_id.startswith("Ug")])


def drop_missing(youtube: YouTube, batch: Batch, channel: str, items: Sequence[Item]) -> None:
    public = {comment.id for comment in youtube.comments([item.youtube_id for item in items])}
    hidden = [item for item in items if item.youtube_id not in public]
    held, threads = _held_listing(youtube, channel) if hidden else (set(), set())
    unseen = [item for item in hidden if item.youtube_id not in held]
    # A listed thread shows only some replies, and holding a top comment hides them all.
    gone = [item for item in unseen if threads is not None and item.thread_id not in threads]
    # The call may have acted on the good ids before it failed.
    done = [item for item in hidden if item.youtube_id in held and batch.wanted is Visibility.HELD]
    with transaction():
        mark_gone(batch, gone)
        mark_done(batch, done)
        suspects = [item for item in unseen if item not in gone]
        if not gone:
            set_apart([item for item in items if item not in done], suspects)


def _held_listing(youtube: YouTube, channel: str) -> tuple[set[str], set[str] | None]:
    """The held comments, and their threads. None for the threads if the listing is too long to read."""
    held: set[str] = set()
    threads, token = set(), None
    for _ in range(MOST_HELD_PAGES):
        page = youtube.held_threads(channel, token)
        threads |= {thread.id for thread in page.items}
        held |= {
            comment.id for thread in page.items for comment in (thread.top, *thread.replies) if comment.held
        }
        if (token := page.token) is None:
            return held, threads
    return held, None
