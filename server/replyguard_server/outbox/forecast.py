"""How long decisions will take to reach YouTube, found by running the sender's pacing ahead of time."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from sqlalchemy import ColumnElement

from replyguard_server.clock import now
from replyguard_server.decisions.history import UNDO_TIME, WANTED, threat_priorities
from replyguard_server.outbox import pacing
from replyguard_server.outbox.batches import Batch, pending_batches
from replyguard_server.tables.comments import Action
from replyguard_server.tables.decisions import FINAL_ACTIONS, SendPriority
from replyguard_server.wording import counted
from replyguard_server.youtube import quota
from replyguard_server.youtube.client import MAX_IDS, MODERATION_COST
from replyguard_server.youtube.connection import is_dead

# The forecast stops here, as with a quota too small to send anything.
HORIZON = timedelta(days=90)
CALL_TIME = timedelta(seconds=1)
STEP = timedelta(minutes=15)


def time_to_send(which: ColumnElement[bool]) -> timedelta:
    """Until the last of these pending decisions is sent."""
    awaited = pending_batches(which, by_priority=True)
    return _time_to_empty(pending_batches(by_priority=True), awaited) if awaited else timedelta(0)


def time_if_decided(channel_id: int, action: Action, count: int, threats: int) -> timedelta:
    """The same for a decision yet to be made on `count` comments, of which some are threats."""
    sizes = Counter(islice(threat_priorities(), threats)) + Counter({SendPriority.ROUTINE: count - threats})
    start = now() + UNDO_TIME if action in FINAL_ACTIONS else now()
    added = [
        Batch(channel_id, WANTED[action], action is Action.BAN, 0, size, priority, start)
        for priority, size in sizes.items()
    ]
    return _time_to_empty([*pending_batches(by_priority=True), *added], added)


def in_words(channel_id: int, wait: timedelta) -> str:
    if is_dead(channel_id):
        return "Nothing reaches YouTube until the channel is connected again."
    minutes, hours = round(wait / timedelta(minutes=1)), round(wait / timedelta(hours=1))
    if minutes < 60:
        return f"It reaches YouTube in about {counted(max(minutes, 1), 'minute')}."
    span = counted(hours, "hour") if hours < 100 else counted(round(hours / 24), "day")
    return (
        f"YouTube's daily quota makes this take {'more than' if wait >= HORIZON else 'about'} {span}. "
        "Each comment stays as it is until its turn."
    )


def _time_to_empty(batches: Sequence[Batch], awaited: Collection[Batch]) -> timedelta:
    line: dict[object, Batch] = {}
    for batch in batches:
        ahead = line.get((batch.key, batch.priority), batch._replace(size=0))
        line[batch.key, batch.priority] = ahead._replace(size=ahead.size + batch.size)
    keys = {(batch.key, batch.priority) for batch in awaited}
    usage, start = quota.usage(), now()
    moment = start
    while keys & line.keys() and moment - start < HORIZON:
        if moment >= usage.resets_at:
            usage = quota.Usage(0, 0, usage.limit, usage.resets_at + pacing.DAY, None)
        # Pacing reads the real clock, so the reset is brought nearer instead.
        then = replace(usage, resets_at=usage.resets_at - (moment - start))
        due = {
            key: batch.waiting_since + window
            for key, batch in line.items()
            if (window := pacing.window(then, batch.size, batch.priority)) is not None
        }
        if ready := [key for key, at in due.items() if at <= moment]:
            first = min(ready, key=lambda key: line[key].place_in_line)
            if (batch := line.pop(first)).size > MAX_IDS:
                line[first] = batch._replace(size=batch.size - MAX_IDS)
            usage = replace(usage, moderating=usage.moderating + MODERATION_COST)
            moment += CALL_TIME
        else:
            moment = min(*due.values(), usage.resets_at, moment + STEP)
    return max([moment, *(batch.waiting_since for batch in awaited)]) - start
