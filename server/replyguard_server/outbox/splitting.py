"""Finds the id that made a batch fail. A read costs a fiftieth of a retry, so reads come first."""

from collections.abc import Sequence

from replyguard_server.database.transactions import transaction
from replyguard_server.outbox.batches import Batch, Item, amend, mark_done, mark_gone, mark_refused
from replyguard_server.outbox.held_listing import read_held
from replyguard_server.tables.comments import Visibility
from replyguard_server.tables.decisions import Delivery
from replyguard_server.youtube.client import YouTube
from replyguard_server.youtube.errors import NotFoundError, PassingError, YouTubeError

LEGACY = "operationNotSupported"
# Besides a 404. A deleted comment can give either of the first two.
BAD_ID_REASONS = ("forbidden", "processingFailure", LEGACY)
# processingFailure means either a fault at YouTube or a bad id. Only a bad id persists.
ATTEMPTS_BEFORE_SUSPICION = 3
TOO_OLD = "YouTube cannot moderate a comment this old through its API. Use YouTube Studio."


def find_bad_ids(youtube: YouTube, batch: Batch, items: Sequence[Item], error: YouTubeError) -> None:
    """Settle the items that explain the error, or split the batch. Failing both, raise the error."""
    alone = len(items) == 1
    if not alone and not isinstance(error, PassingError):
        # YouTube does not say whether it acted on the other ids.
        mark_refused(items, in_doubt=True)
    if error.reason == LEGACY and alone:
        mark_refused(items, state=Delivery.FAILED, note=TOO_OLD)
    elif error.reason == LEGACY:
        # Newer ids begin with "Ug". That is not documented, so the others are only suspects.
        _set_apart(items, [item for item in items if not item.youtube_id.startswith("Ug")])
    elif alone and isinstance(error, NotFoundError):
        mark_gone(batch, items)
    else:
        _drop_missing(youtube, batch, items, error)


def _drop_missing(youtube: YouTube, batch: Batch, items: Sequence[Item], error: YouTubeError) -> None:
    public = {comment.id for comment in youtube.comments([item.youtube_id for item in items])}
    hidden = [item for item in items if item.youtube_id not in public]
    held = read_held(youtube, batch.channel_id, hidden)
    unseen = [item for item in hidden if item.youtube_id not in held.texts]
    attempts = 1 + min(item.attempts for item in items)
    may_pass = isinstance(error, PassingError) and attempts < ATTEMPTS_BEFORE_SUSPICION
    is_proven = len(items) == 1 and not may_pass
    gone = [item for item in unseen if is_proven or held.rules_out(item)]
    # The call may have acted on the good ids before it failed.
    done = [item for item in hidden if item.youtube_id in held.texts and batch.wanted is Visibility.HELD]
    rest = [item for item in items if item not in done]
    with transaction():
        mark_gone(batch, gone)
        mark_done(batch, done)
    if gone or not rest:
        return
    if len(items) == 1 or (may_pass and not unseen):
        raise error
    _set_apart(rest, unseen)


@transaction()
def _set_apart(items: Sequence[Item], suspects: Sequence[Item]) -> None:
    """Send the suspects apart from the rest. If none or all are suspects, split the batch in half."""
    others = [item for item in items if item not in suspects]
    half = len(items) // 2
    for lot in (suspects, others) if suspects and others else (items[:half], items[half:]):
        if lot:
            amend(lot, lot=min(item.id for item in lot))
