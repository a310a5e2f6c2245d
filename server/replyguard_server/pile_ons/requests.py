"""Asks the worker to search videos for pile-ons."""

from collections.abc import Iterable
from datetime import timedelta

from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.pile_ons import PileOnSearch

# Searches wait a little, so that one covers many batches of comments.
LIVE_DELAY = timedelta(seconds=5)
BACKGROUND_DELAY = timedelta(seconds=20)


@transaction()
def request_search(video_ids: Iterable[int | None], live: bool = False) -> None:
    due_at = now() + (LIVE_DELAY if live else BACKGROUND_DELAY)
    rows = [{"video_id": id, "live": live, "due_at": due_at} for id in sorted(set(filter(None, video_ids)))]
    if rows:
        request = upsert(PileOnSearch).on_conflict_do_update(
            index_elements=["video_id", "live"], set_={"due_at": due_at}, where=PileOnSearch.due_at > due_at
        )
        db.session.execute(request, rows)
