"""The pages, filters and searches that benchmarks.pages times, on the channel of benchmarks.big_channel."""

from datetime import timedelta
from itertools import combinations
from urllib.parse import urlencode

from replyguard_dashboard.overview.views import PERIODS
from replyguard_server.clock import now
from replyguard_server.review.filters import Tab
from replyguard_server.review.selection import GROUPED_TABS

AUTHOR = f"UC{0:022}"
# From a third of all real comments down to none.
SEARCHES = ["the", "you", "video", "love", "stupid", "piano", '"thank you"', "you stupid", "zzzqqq"]


def addresses() -> dict[str, list[str]]:
    long_ago = now() - timedelta(days=300)
    filters = [
        {"topic": "religion"},
        {"kind": "threat"},
        {"language": "en"},
        {"language": "tr"},
        {"video": 1},
        {"video": 250},
        {"author": "@viewer0"},
        {"since": long_ago.date(), "until": long_ago.date() + timedelta(days=30)},
        {"min_score": 99, "max_score": 100},
        {"min_score": 0, "max_score": 1},
    ]
    pairs = [first | second for first, second in combinations(filters, 2) if first.keys() != second.keys()]
    return {
        "Queue and tabs": ["review", *_lists(Tab, [{}])],
        "Deep pages": [
            *_lists(GROUPED_TABS, [{"after": "520_0"}]),
            *_lists(set(Tab) - {Tab.HELD, *GROUPED_TABS}, [{"after": f"{long_ago.isoformat()}_1"}]),
            *_lists([Tab.HELD], [{"after": f"0_{long_ago.isoformat()}_1"}]),
            *_lists(Tab, [{"sort": "likes", "after": f"1_{long_ago.isoformat()}_1"}]),
            *_lists(Tab, [{"q": "the", "after": f"{long_ago.isoformat()}_1"}]),
        ],
        "Other orders": _lists(
            [Tab.REVIEW, Tab.ABUSIVE, Tab.ALL],
            [{"sort": sort} | other for sort in ("oldest", "likes") for other in [{}, {"days": 7}, *filters]],
        ),
        "An open list's updates": [f"comments/live?tab={tab}&days={days}" for tab in Tab for days in (0, 7)],
        "One filter": _lists(Tab, filters),
        "Two filters": _lists([Tab.REVIEW, Tab.ABUSIVE, Tab.ALL], pairs),
        "Search": [
            *(f"review?{urlencode({'q': q})}" for q in SEARCHES),
            *_lists(Tab, [{"q": q} for q in SEARCHES]),
        ],
        "Search and a filter": _lists(
            [Tab.REVIEW, Tab.ALL], [{"q": q} | other for q in ("the", "love", "piano") for other in filters]
        ),
        "Overview": [f"overview?days={days}" for days in PERIODS],
        "The overview's rankings": [f"overview/rankings?days={days}" for days in PERIODS],
        "Video, author, evidence": [
            *("videos/1", "videos/250", f"author?author_id={AUTHOR}", f"evidence?author={AUTHOR}"),
            "comments/500/thread",
        ],
        "Settings and status": [
            "rules",
            "learning",
            "status",
            "audit",
            "alerts",
            "connection",
            "moderators",
        ],
    }


def _lists(tabs, filters) -> list[str]:
    return [
        f"review?{urlencode({'tab': tab, 'days': 0} | query)}" for tab in sorted(tabs) for query in filters
    ]
