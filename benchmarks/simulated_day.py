"""A busy day of a large channel on the default quota: what it costs, and how long comments wait.

The worker's own jobs run against the stand-in. The clock stands still while they compute, and they start
a second after they are due. Neither cost nor delay depends on the texts, so these are made up.
"""

import logging
import random
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate

from flask import current_app
from sqlalchemy import func, select, update

from benchmarks.setups import HANDLE, argument_parser, installation
from replyguard.standin import StandIn
from replyguard.standin.oauth import connect_channel
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.actions import decide
from replyguard_server.decisions.history import UNDO_TIME
from replyguard_server.logs import configure_logs
from replyguard_server.scanning.watching import watch
from replyguard_server.tables.channels import Channel, Video
from replyguard_server.tables.comments import Action, StoredComment
from replyguard_server.tables.decisions import FINAL_ACTIONS
from replyguard_server.tables.installation import QuotaDay
from replyguard_server.youtube import quota
from replyguard_worker.schedule import JOBS
from tests.support.apps import open_app
from tests.support.simulation import MIDNIGHT, Simulation, simulation

DAY, SECOND = timedelta(days=1), timedelta(seconds=1)
THREAT = "I will find you and kill you"
ACTIONS = [Action.HOLD] * 6 + [Action.REJECT] * 3 + [Action.BAN]
PER_DAY = {"thread": 3500, "reply": 1500, "decision": 490, "threat": 10}
LIMITS = {"thread": 120, "reply": 30 * 60, "reply elsewhere": 24 * 3600, "threat": 10}


@dataclass
class Size:
    videos: int = 500
    comments: int = 300_000
    young_threads: int = 2000
    # Traffic starts before the day, so that the day inherits as much work as it leaves.
    lead: timedelta = timedelta(hours=4)
    length: timedelta = DAY


class Day:
    def __init__(self, standin: StandIn, clock: Simulation, size: Size, recent: bool) -> None:
        self.standin, self.clock, self.size, self.recent = standin, clock, size, recent
        self.random = random.Random(0)
        self.waiting: dict[str, tuple[str, datetime]] = {}
        self.delays: dict[str, list[float]] = defaultdict(list)
        self.threats: list[str] = []
        self.fill()
        self.backfill()

    def post(self, video: str, at: datetime, parent: str | None = None, text: str | None = None) -> str:
        number = len(self.standin.comments)
        add, place = (self.standin.add_reply, parent) if parent else (self.standin.add_comment, video)
        return add(place, text or f"Thank you for part {number % 500}", f"@viewer{number}", at)

    def fill(self) -> None:
        channel, size = self.standin.add_channel("Benchmark", HANDLE), self.size
        ages = [DAY * (1 + n if n < 5 else 3 * n) for n in range(size.videos)]
        videos = [self.standin.add_video(channel, published_at=now() - age) for age in ages]
        self.young, self.old = videos[:5], videos[5:]
        young_threads = size.young_threads - round(PER_DAY["thread"] * 0.9 / 5 * (size.lead / DAY))
        places = [n for n in range(5) for _ in range(young_threads)]
        while places or len(self.standin.comments) < size.comments:
            n = places.pop() if places else self.random.randrange(5, size.videos)
            at = now() - ages[n] * self.random.random()
            top = self.post(videos[n], at)
            # Three in ten comments are replies, most of them in a few long threads.
            for _ in range(min(int(self.random.paretovariate(2.2)) - 1, 500)):
                self.post(videos[n], at, top)

    def backfill(self) -> None:
        settings = current_app.config["SETTINGS"]
        default, settings.youtube_daily_quota = settings.youtube_daily_quota, 10**7
        self.channel = watch(HANDLE)
        connect_channel(self.standin.oauth, self.channel)
        self.clock.work()
        settings.youtube_daily_quota = default
        db.session.execute(update(QuotaDay).values(reading=0))
        db.session.execute(update(Channel).values(spent=0))
        # As after months of running: text of every age, a part of which is due to be refreshed each day.
        for video in db.session.scalars(select(Video.id).where(Video.youtube_id.in_(self.old))).all():
            at = now() - DAY * 25 * self.random.random()
            db.session.execute(update(Video).filter_by(id=video).values(read_at=at, described_at=at))
            db.session.execute(update(StoredComment).filter_by(video_id=video).values(refreshed_at=at))
        self.last_id = db.session.scalar(select(func.max(StoredComment.id)))
        db.session.commit()

    def pick_thread(self, video: str, at: datetime) -> str:
        tops = [top for top in self.standin.videos[video].threads.in_order() if top.visible]
        hours = (max(0, at.timestamp() - top.position[0]) / 3600 for top in tops)
        weights = list(accumulate(1 / (1 + age) if self.recent else 1 for age in hours))
        return tops[bisect_left(weights, self.random.random() * weights[-1])].id

    def happen(self, kind: str, at: datetime) -> None:
        young = self.random.random() < 0.9
        video = self.random.choice(self.young if young else self.old)
        if kind == "decision":
            self.decide(self.pick_thread(video, at), self.random.choice(ACTIONS))
        elif kind == "threat":
            self.threats.append(self.post(video, at, text=THREAT))
        elif kind == "thread":
            self.waiting[self.post(video, at)] = (kind, at)
        else:
            self.waiting[self.post(video, at, self.pick_thread(video, at))] = (
                kind if young else "reply elsewhere",
                at,
            )

    def decide(self, youtube_id: str, action: Action) -> bool:
        stored = select(StoredComment.id).filter_by(channel_id=self.channel.id, youtube_id=youtube_id)
        return bool(decide(self.channel, db.session.scalars(stored).all(), action, Actor("Benchmark")).count)

    def work(self) -> None:
        while any([job.step() for job in JOBS if job.every_seconds < 60]):  # noqa: C419 (each job has its turn)
            pass
        scored = select(StoredComment.id, StoredComment.youtube_id).where(
            StoredComment.model_version.is_not(None)
        )
        rows = db.session.execute(scored.where(StoredComment.id > self.last_id)).all()
        self.last_id = max((id for id, _ in rows), default=self.last_id)
        hidden = [id for id in self.waiting if not self.standin.comments[id].visible]
        for id in [*(youtube_id for _, youtube_id in rows), *hidden]:
            kind, at = self.waiting.pop(id, (None, None))
            # A reply that was hidden with its thread before it was read is nobody's delay.
            if kind and at >= MIDNIGHT and (kind == "threat" or id not in hidden):
                self.delays[kind].append((now() - at).total_seconds())
        for id in self.threats.copy():
            if self.decide(id, action := self.random.choice(ACTIONS)):
                self.threats.remove(id)
                # A rejection is not due until its minute to undo is over.
                self.waiting[id] = ("threat", now() + UNDO_TIME * (action in FINAL_ACTIONS))

    def advance(self) -> None:
        urgent = any(kind == "threat" for kind, _ in self.waiting.values())
        pause = min(self.clock.next_due() + SECOND - now(), SECOND * (2 if urgent else 60))
        self.clock.sleep(seconds=pause.total_seconds())

    def live(self) -> quota.Usage:
        start, end = now(), MIDNIGHT + self.size.length
        events = sorted(
            (first + span * self.random.random(), kind)
            for first, span in ((start, MIDNIGHT - start), (MIDNIGHT, self.size.length))
            for kind, rate in PER_DAY.items()
            for _ in range(round(rate * (span / DAY)))
        )[::-1]
        while events or now() < end or (self.waiting and now() < end + DAY):
            while events and events[-1][0] <= now():
                self.happen(*reversed(events.pop()))
            self.work()
            if now() < end:
                usage = quota.usage()
            self.advance()
        for kind, _ in self.waiting.values():
            self.delays[kind].append(float("inf"))
        return usage


def _figures(kind: str, delays: list[float]) -> str:
    if not delays:
        return "none"
    in_time = sum(delay <= LIMITS[kind] for delay in delays) / len(delays)
    seconds = max(delays) if kind == "threat" else sorted(delays)[int(0.95 * len(delays))]
    return f"{in_time:.1%} ({seconds:,.0f} s)"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--replies", nargs="+", choices=["any", "recent"], default=["any", "recent"])
    options = parser.parse_args()
    configure_logs()
    logging.disable(logging.INFO)
    size = Size(10, 2000, 200, timedelta(minutes=10), timedelta(minutes=30)) if options.small else Size()
    print(
        "| set-up | replies go to | reading units | moderating units "
        "| threads within 2 min (95th percentile) "
        "| replies within 30 min | replies elsewhere within a day | threats sent within 10 s (slowest) |"
    )
    print("|---|---|" + "--:|" * 6)
    for setup in options.setups:
        for replies in options.replies[: 1 if options.small else None]:
            with (
                simulation(MIDNIGHT - size.lead) as clock,
                StandIn() as standin,
                installation(setup, standin) as (home, settings),
                open_app(home, **settings) as app,
                app.app_context(),
            ):
                day = Day(standin, clock, size, recent=replies == "recent")
                usage = day.live()
            figures = " | ".join(_figures(kind, day.delays[kind]) for kind in LIMITS)
            print(
                f"| {setup} | {replies} threads | {usage.reading:,} | {usage.moderating:,} | {figures} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
