"""Turns the pages of a listing that may end falsely, or run in circles."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from time import monotonic
from typing import Any, Generic
from zlib import crc32

from replyguard_server.clock import now
from replyguard_server.tables.errands import Errand
from replyguard_server.youtube.errors import PassingError, YouTubeError
from replyguard_server.youtube.resources import Item, Page

CURSOR = "cursor"
REPEATED = "repeatedPage"
ASKS_AT_A_DOUBTFUL_END = 3
MAX_EMPTY_PAGES = 20
PAGES_AHEAD = 9
READ_AHEAD_SECONDS = 1


@dataclass
class Leaf(Generic[Item]):
    items: list[Item]
    # When the first page was asked for. What was not refreshed since then is not in the listing.
    started_at: datetime
    last: bool
    # The page before promised more, so the listing may not be complete.
    doubtful: bool


def is_under_way(errand: Errand) -> bool:
    return CURSOR in errand.state


def start_over(errand: Errand) -> None:
    errand.state.pop(CURSOR, None)


def ask(fetch: Callable[[str | None], Page[Item]], token: str | None, expected: bool) -> Page[Item]:
    """Fetch a page. An empty one where more was promised or `expected` is asked for again."""
    for _ in range(ASKS_AT_A_DOUBTFUL_END):
        page = fetch(token)
        if page.items or page.token or not (token or expected):
            break
    return page


def turn(errand: Errand, fetch: Callable[[str | None], Page[Item]], expected: bool = False) -> Leaf[Item]:
    """Read the errand's next page, and move its cursor on."""
    cursor: dict[str, Any] = {
        "token": None,
        "started_at": now().isoformat(),
        "pages": 0,
        "empty": 0,
        "marks": [0, 0],
    }
    cursor |= errand.state.get(CURSOR, {})
    page = ask(fetch, cursor["token"], expected)
    leaf = Leaf(
        page.items,
        datetime.fromisoformat(cursor["started_at"]),
        last=not page.token,
        doubtful=bool(cursor["token"] and not page.items),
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
    if repeated and page.token:
        raise PassingError("YouTube keeps sending the same page. Try again in a while.", REPEATED)
    errand.state[CURSOR] = cursor | {"token": page.token}
    if leaf.last:
        start_over(errand)
    return leaf


def turn_several(errand: Errand, fetch: Callable[[str | None], Page[Item]], expected: bool) -> Leaf[Item]:
    """Read on for a moment and give the pages as one, since each write has a cost of its own."""
    deadline = monotonic() + READ_AHEAD_SECONDS
    leaf = turn(errand, fetch, expected)
    # A failure that lasts will meet the next turn too, once these pages are safe.
    with suppress(YouTubeError):
        for _ in range(PAGES_AHEAD):
            if leaf.last or monotonic() > deadline:
                break
            following = turn(errand, fetch)
            leaf = replace(following, items=leaf.items + following.items)
    return leaf
