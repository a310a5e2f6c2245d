"""Pages through a listing that may end too early or loop."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from time import monotonic
from typing import Generic
from zlib import crc32

from replyguard_server.scanning.state import Cursor, TaskState
from replyguard_server.youtube.errors import PassingError, YouTubeError
from replyguard_server.youtube.resources import Item, Page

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


def ask(fetch: Callable[[str | None], Page[Item]], token: str | None, expected: bool) -> Page[Item]:
    """Fetch a page. Ask again if it is empty although a token promised more, or items were `expected`."""
    for _ in range(ASKS_AT_A_DOUBTFUL_END):
        page = fetch(token)
        if page.items or page.token or not (token or expected):
            break
    return page


def next_page(
    state: TaskState, fetch: Callable[[str | None], Page[Item]], expected: bool = False
) -> ListingPage[Item]:
    """Fetch the next page, and move the state's cursor past it."""
    cursor = state.cursor or Cursor()
    page = ask(fetch, cursor.token, expected)
    following = cursor.model_copy(update={"token": page.token})
    if page.items:
        # Comparing with the page before, and with one at each power of two, finds a loop of any length.
        mark = crc32(" ".join(str(getattr(item, "id", item)) for item in page.items).encode())
        repeated = mark in cursor.marks
        following.pages, following.empty = cursor.pages + 1, 0
        following.marks = (mark, mark if following.pages.bit_count() == 1 else cursor.marks[1])
    else:
        following.empty += 1
        repeated = following.empty > MAX_EMPTY_PAGES
    if repeated and page.token:
        raise PassingError("YouTube keeps sending the same page. Try again in a while.", REPEATED)
    state.cursor = following if page.token else None
    doubtful = bool(cursor.token and not page.items)
    return ListingPage(page.items, cursor.started_at, last=not page.token, doubtful=doubtful)


def next_pages(
    state: TaskState, fetch: Callable[[str | None], Page[Item]], expected: bool
) -> ListingPage[Item]:
    """Fetch pages for up to a second and return them as one, since one large write is quicker than many."""
    deadline = monotonic() + READ_AHEAD_SECONDS
    page = next_page(state, fetch, expected)
    # Keep the pages that did arrive. If the failure lasts, the task's next run reports it.
    with suppress(YouTubeError):
        for _ in range(PAGES_AHEAD):
            if page.last or monotonic() > deadline:
                break
            following = next_page(state, fetch)
            page = replace(following, items=page.items + following.items)
    return page
