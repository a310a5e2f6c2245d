"""Finds pile-ons. Only comments that are abusive in their own words, and not kept, count as attacks."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comment_indexes import ABUSE
from replyguard_server.tables.comments import Action, Flag, StoredComment
from replyguard_server.tables.pile_ons import PileOn

WINDOW = timedelta(hours=1)
THREAD_AUTHORS = 4
VIDEO_AUTHORS = 8
# A busy video draws some abuse every hour, which is no pile-on.
VIDEO_SHARE = 0.15


class Attack(NamedTuple):
    at: datetime
    author_id: str
    thread_id: str


def pile_ons(channel_id: int, since: datetime, limit: int = 20) -> list[PileOn]:
    query = select(PileOn).where(PileOn.channel_id == channel_id, PileOn.last_at >= since)
    return list(db.session.scalars(query.order_by(PileOn.last_at.desc(), PileOn.id).limit(limit)))


def bursts(
    attacks: Sequence[Attack], needed: Callable[[datetime, datetime], float]
) -> list[Sequence[Attack]]:
    """The runs in which the needed number of authors attacked within WINDOW. Attacks come in time order."""
    runs: list[list[int]] = []
    authors: Counter[str] = Counter()
    first = 0
    for last, attack in enumerate(attacks):
        authors[attack.author_id] += 1
        while attack.at - attacks[first].at > WINDOW:
            leaving = attacks[first].author_id
            authors[leaving] -= 1
            if not authors[leaving]:
                del authors[leaving]
            first += 1
        if len(authors) >= needed(attacks[first].at, attack.at):
            if runs and first <= runs[-1][1]:
                runs[-1][1] = last
            else:
                runs.append([first, last])
    return [attacks[first : last + 1] for first, last in runs]


def search(video: Video) -> list[PileOn]:
    """The pile-ons that the video's comments now show, unsaved. A file may have no times, so it has none."""
    if db.session.get_one(Channel, video.channel_id).imported:
        return []
    query = select(StoredComment.published_at, StoredComment.author_id, StoredComment.thread_id).where(
        StoredComment.channel_id == video.channel_id,
        StoredComment.video_id == video.id,
        StoredComment.flag == Flag.ABUSIVE,
        ABUSE,
    )
    attacks = sorted(Attack(at, author or "", thread) for at, author, thread in db.session.execute(query))
    threads = defaultdict(list)
    for attack in attacks:
        threads[attack.thread_id].append(attack)
    found = [
        _pile_on(video, run, thread_id)
        for thread_id, thread in threads.items()
        for run in bursts(thread, lambda *_: THREAD_AUTHORS)
    ]
    found += [
        _pile_on(video, run, None)
        for run in _video_bursts(video, attacks)
        if len({attack.thread_id for attack in run}) > 1
    ]
    return found


def _video_bursts(video: Video, attacks: list[Attack]) -> list[Sequence[Attack]]:
    runs = bursts(attacks, lambda *_: VIDEO_AUTHORS)
    if not runs:
        return []
    span = StoredComment.published_at.between(runs[0][0].at, runs[-1][-1].at)
    times = sorted(
        db.session.scalars(select(StoredComment.published_at).filter_by(video_id=video.id).where(span))
    )

    def needed(start: datetime, end: datetime) -> float:
        return max(VIDEO_AUTHORS, VIDEO_SHARE * (bisect_right(times, end) - bisect_left(times, start)))

    return bursts(attacks, needed)


def _pile_on(video: Video, run: Sequence[Attack], thread_id: str | None) -> PileOn:
    target = select(StoredComment.id).filter_by(channel_id=video.channel_id, youtube_id=thread_id)
    target = target.where((StoredComment.flag != Flag.ABUSIVE) | (StoredComment.action == Action.KEEP))
    return PileOn(
        channel_id=video.channel_id,
        video_id=video.id,
        thread_id=thread_id,
        target_comment_id=db.session.scalar(target) if thread_id else None,
        started_at=run[0].at,
        last_at=run[-1].at,
        authors=len({attack.author_id for attack in run}),
        comments=len(run),
    )
