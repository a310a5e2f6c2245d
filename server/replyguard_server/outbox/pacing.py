"""When a batch of decisions is worth a call, which costs the same for one comment as for fifty."""

from datetime import timedelta

from replyguard_server.clock import now
from replyguard_server.youtube.client import MAX_IDS, MODERATION_COST
from replyguard_server.youtube.quota import Usage

DAY = timedelta(days=1)

# Shares of the daily quota. Part-filled calls draw on an allowance that grows through the day.
OPENING_ALLOWANCE = 0.05
CLOSING_ALLOWANCE = 0.26
# Past this, even threats and full batches wait, so that reading goes on.
HEAVY_USE = 0.5
KEPT_FOR_THREATS = 0.05

SHORTEST_WINDOW = timedelta(seconds=5)
WINDOW_FOR_THE_LAST_CALL = timedelta(minutes=10)
LONGEST_WINDOW = timedelta(minutes=30)


def window(usage: Usage, size: int, urgent: bool) -> timedelta | None:
    """How long a batch waits for more decisions to join it. None while there is no quota for it."""
    until_reset = usage.resets_at - now()
    heavy = usage.moderating >= HEAVY_USE * usage.limit
    if usage.left < MODERATION_COST:
        return None
    if urgent:
        return min(until_reset * MODERATION_COST / usage.left, LONGEST_WINDOW) if heavy else timedelta(0)
    if heavy or usage.left < MODERATION_COST + KEPT_FOR_THREATS * usage.limit:
        return None
    if size >= MAX_IDS:
        return timedelta(0)
    share = CLOSING_ALLOWANCE - (CLOSING_ALLOWANCE - OPENING_ALLOWANCE) * min(until_reset / DAY, 1)
    calls_in_hand = min(share * usage.limit - usage.moderating, usage.left) / MODERATION_COST
    if calls_in_hand <= 0:
        return None
    return max(SHORTEST_WINDOW, WINDOW_FOR_THE_LAST_CALL / max(calls_in_hand, 1))
