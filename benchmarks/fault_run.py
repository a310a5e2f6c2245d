"""Real workers scan and moderate while calls fail, workers are killed, Redis restarts and quota ends.

Half of the comments are there at the start; the rest, and the decisions, come in a wave before each kill.
Mere waiting is cut short in the database: a dead worker's lease, the quota pause, the minute to undo.
"""

import random
import time
from contextlib import ExitStack, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import delete, func, select, update

from benchmarks.setups import (
    HANDLE,
    argument_parser,
    endless_threads,
    fill_channel,
    installation,
    post,
)
from replyguard.standin import StandIn
from replyguard.standin.oauth import connect_channel
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.decisions.actions import decide
from replyguard_server.scanning.watching import watch
from replyguard_server.tables.comments import Action, StoredComment
from replyguard_server.tables.decisions import Decision, Delivery
from replyguard_server.tables.installation import LeaseRow
from replyguard_server.youtube import quota
from tests.support.apps import open_app
from tests.support.processes import Process, free_port, wait_for
from tests.support.services import Redis

EFFECTS = {Action.HOLD: "heldForReview", Action.REJECT: "rejected"}
DECISIONS_PER_WAVE = 25
LATE_REPLIES_PER_WAVE = 10
# So much that no interval or share holds the run up.
AMPLE_QUOTA = 10**8


@dataclass
class Damage:
    lost: int
    doubled: int
    unscored: int
    decisions_without_effect: int


class FaultRun:
    def __init__(self, standin: StandIn, home: Path, settings: dict[str, Any], stack: ExitStack) -> None:
        self.standin, self.home, self.settings, self.stack = standin, home, settings, stack
        self.random = random.Random(0)
        self.decided: dict[str, Action] = {}
        self.redis = stack.enter_context(Redis()) if "database_url" in settings else None
        stack.enter_context(stack.enter_context(open_app(home, **settings)).app_context())
        self.channel = watch(HANDLE)
        connect_channel(standin.oauth, self.channel)
        standin.faults.failure_rate = 0.05
        if self.redis:
            settings["broker_url"] = self.redis.url
            self.start("beat")
        self.workers = [self.start_worker() for _ in range(2 if self.redis else 1)]

    def start(self, *arguments: object) -> Process:
        return self.stack.enter_context(Process(self.home, *arguments, **self.settings))

    def start_worker(self) -> Process:
        return self.start("worker") if self.redis else self.start("serve", "--port", free_port())

    def ask(self, query: Any) -> list[Any]:
        rows = db.session.execute(query).all()
        db.session.commit()
        return list(rows)

    def count(self, *conditions: Any) -> int:
        return self.ask(select(func.count(StoredComment.id)).where(*conditions))[0][0]

    def send_wave(self, threads: list[list[str]]) -> None:
        videos = list(self.standin.videos)
        shown = [comment for comment in self.standin.comments.values() if comment.id not in self.decided]
        for top in self.random.sample([c for c in shown if not c.parent], LATE_REPLIES_PER_WAVE):
            self.standin.add_reply(top.id, "A late reply")
        for thread in threads:
            post(self.standin, self.random.choice(videos), thread)
        # Hiding a thread would rightly hide replies that are not read yet, so those with replies are spared.
        stored = self.ask(
            select(StoredComment.id, StoredComment.youtube_id).where(StoredComment.action.is_(None))
        )
        stored = [row for row in stored if not self.standin.comments[row.youtube_id].replies]
        for id, youtube_id in self.random.sample(stored, min(len(stored), DECISIONS_PER_WAVE)):
            self.decided[youtube_id] = self.random.choice(list(EFFECTS))
            decide(self.channel, [id], self.decided[youtube_id], Actor("Benchmark"))
        db.session.execute(update(Decision).values(not_before=now()))
        db.session.commit()

    def kill_a_busy_worker(self) -> None:
        before = self.count()
        wait_for(lambda: self.count() > before, timeout=300)
        time.sleep(self.random.random() / 2)
        self.workers.pop(0).kill()
        # This also takes leases from a worker that lives, as a long stall would.
        db.session.execute(delete(LeaseRow))
        db.session.commit()
        self.workers.append(self.start_worker())

    def cut_quota_off(self) -> None:
        self.standin.quota_limit = self.standin.quota_used
        wait_for(lambda: quota.usage().paused_until, timeout=300)
        time.sleep(1)
        self.standin.quota_limit = None
        quota.resume()
        db.session.commit()

    def damage(self) -> Damage:
        stored = [youtube_id for (youtube_id,) in self.ask(select(StoredComment.youtube_id))]
        done = select(StoredComment.youtube_id).join(Decision).where(Decision.state == Delivery.DONE)
        reported = {youtube_id for (youtube_id,) in self.ask(done)}
        return Damage(
            lost=len(self.standin.comments.keys() - stored),
            doubled=len(stored) - len(set(stored)),
            unscored=self.count(StoredComment.model_version.is_(None)),
            decisions_without_effect=sum(
                self.standin.status(id) != EFFECTS[action] or id not in reported
                for id, action in self.decided.items()
            ),
        )


def run(
    setup: str, size: int, kills: int, data: Path | None = None, model: str | None = None
) -> tuple[int, int, Damage]:
    """Returns how many comments and decisions there were, and what went wrong."""
    threads = endless_threads(data)
    with ExitStack() as stack:
        standin = stack.enter_context(StandIn())
        fill_channel(standin, threads, size // 2)
        home, settings = stack.enter_context(
            installation(setup, standin, model=model, youtube_daily_quota=AMPLE_QUOTA)
        )
        faults = FaultRun(standin, home, settings, stack)
        wait_for(faults.count, timeout=300)
        for number in range(kills):
            wave, wanted = [], (size - len(standin.comments)) / (kills - number)
            while wanted > 0:
                wave.append(next(threads))
                wanted -= len(wave[-1])
            faults.send_wave(wave)
            if number == kills // 3:
                faults.cut_quota_off()
            faults.kill_a_busy_worker()
            if faults.redis and number == kills // 2:
                faults.redis.kill()
                faults.redis.start()
        with suppress(TimeoutError):
            wait_for(
                lambda: not any(astuple(faults.damage())),
                timeout=150 + size / 100,
                interval=0.5 + size / 20_000,
            )
        return len(standin.comments), len(faults.decided), faults.damage()


def main() -> None:
    options = argument_parser(__doc__).parse_args()
    size, kills = (1500, 2) if options.small else (100_000, 20)
    print("| set-up | comments | kills | decisions | lost | doubled | unscored | without effect | seconds |")
    print("|---|" + "--:|" * 8)
    for setup in options.setups:
        start = time.perf_counter()
        comments, decisions, damage = run(setup, size, kills, options.data, options.model)
        figures = (comments, kills, decisions, *astuple(damage), round(time.perf_counter() - start))
        print(f"| {setup} | " + " | ".join(f"{figure:,}" for figure in figures) + " |", flush=True)


if __name__ == "__main__":
    main()
