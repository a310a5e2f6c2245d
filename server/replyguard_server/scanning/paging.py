"""Turns the pages of a listing that may end falsely, or run in circles."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from time import monotonic
from typing import Any, Generic
from zlib import crc32

from replyguard_server.clock import now
from replyguard_server.tables.sync_tasks import SyncTask
from replyguard_server.youtube.errors import PassingError, YouTubeError
from replyguard_server.youtube.resources import Item, Page

CURSOR = "cursor"
REPEATED = "repeatedPage"
ASKS_AT_A_DOUBTFUL_END = 3
MAX_EMPTY_PAGES = 20
PAGES_AHEAD = 9
READ_AHEAD_SECONDS = 1


@dataclass
class ListingPage(Generic[Item]):
    items: list[Item]
    # When the first page was asked for. What was not refreshed since then is not in the listing.
    started_at: datetime
    last: bool
    # The page before promised more, so the listing may not be complete.
    doubtful: bool


def is_under_way(task: SyncTask) -> bool:
    return CURSOR in task.state


def start_over(task: SyncTask) -> None:
    task.state.pop(CURSOR, None)


def ask(fetch: Callable[[str | None], Page[Item]], token: str | None, expected: bool) -> Page[Item]:
    """Fetch a page. An empty one where more was promised or `expected` is asked for again."""
    for _ in range(ASKS_AT_A_DOUBTFUL_END):
        page = fetch(token)
        if page.items or page.token or not (token or expected):
            break
    return page


def next_page(
    task: SyncTask, fetch: Callable[[str | None], Page[Item]], expected: bool = False
) -> ListingPage[Item]:
    """Read the task's next page, and move its cursor on."""
    cursor: dict[str, Any] = {
        "token": None,
        "started_at": now().isoformat(),
        "pages": 0,
        "empty": 0,
        "marks": [0, 0],
    }
    cursor |= task.state.get(CURSOR, {})
    answer = ask(fetch, cursor["token"], expected)
    page = ListingPage(
        answer.items,
        datetime.fromisoformat(cursor["started_at"]),
        last=not answer.token,
        doubtful=bool(cursor["token"] and not answer.items),
    )
    if page.items:
        # Comparing with the page before, and with one at each power of two, finds a circle of any length.
        mark = crc32(" ".join(str(getattr(item, "id", item)) for item in page.items).encode())
        repeated = mark in cursor["marks"]
        pages = cursor["pages"] + 1
        cursor |= {
            "pages": pages,
            "empty": 0,
            "marks": [mark, mark if pages.bit_count() == 1 else cursor["marks"][1]],
        }
    else:
        cursor["empty"] += 1
        repeated = cursor["empty"] > MAX_EMPTY_PAGES
    if repeated and answer.token:
        raise PassingError("YouTube keeps sending the same page. Try again in a while.", REPEATED)
    task.state[CURSOR] = cursor | {"token": answer.token}
    if page.last:
        start_over(task)
    return page


def next_pages(
    task: SyncTask, fetch: Callable[[str | None], Page[Item]], expected: bool
) -> ListingPage[Item]:
    """Read on for a moment and give the pages as one, since each write has a cost of its own."""
    deadline = monotonic() + READ_AHEAD_SECONDS
    page = next_page(task, fetch, expected)
    # A failure that lasts will meet the next turn too, once these pages are safe.
    with suppress(YouTubeError):
        for _ in range(PAGES_AHEAD):
            if page.last or monotonic() > deadline:
                break
            following = next_page(task, fetch)
            page = replace(following, items=page.items + following.items)
    return page
