"""When a batch of decisions is worth a call, which costs the same for one comment as for fifty."""

from datetime import timedelta

from replyguard_server.clock import now
from replyguard_server.tables.decisions import SendPriority
from replyguard_server.youtube.client import MAX_IDS, MODERATION_COST
from replyguard_server.youtube.quota import THREAT_RESERVE, Usage

DAY = timedelta(days=1)

# Shares of the daily quota. Part-filled calls draw on an allowance that grows through the day.
OPENING_ALLOWANCE = 0.05
CLOSING_ALLOWANCE = 0.26
# Past this even threats wait a little, so that reading goes on. Other decisions stop short of it.
HEAVY_USE = 0.5

SHORTEST_WINDOW = timedelta(seconds=5)
WINDOW_FOR_THE_LAST_CALL = timedelta(minutes=10)
LONGEST_WINDOW = timedelta(minutes=30)


def window(usage: Usage, size: int, priority: int) -> timedelta | None:
    """How long a batch waits for more decisions to join it. None while there is no quota for it."""
    until_reset = usage.resets_at - now()
    reserve = 0 if priority == SendPriority.THREAT else THREAT_RESERVE * usage.limit
    if usage.left < MODERATION_COST + reserve:
        return None
    heavy = usage.moderating + reserve >= HEAVY_USE * usage.limit
    if priority == SendPriority.THREAT or (priority > SendPriority.ROUTINE and size < MAX_IDS):
        return min(until_reset * MODERATION_COST / usage.left, LONGEST_WINDOW) if heavy else timedelta(0)
    if heavy:
        return None
    if size >= MAX_IDS:
        return timedelta(0)
    share = CLOSING_ALLOWANCE - (CLOSING_ALLOWANCE - OPENING_ALLOWANCE) * min(until_reset / DAY, 1)
    calls_in_hand = min(share * usage.limit - usage.moderating, usage.left) / MODERATION_COST
    if calls_in_hand <= 0:
        return None
    return max(SHORTEST_WINDOW, WINDOW_FOR_THE_LAST_CALL / max(calls_in_hand, 1))
