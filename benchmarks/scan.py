"""`replyguard scan` beside the detector alone on the same cores, and the cost of a reply. Needs Linux."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import chain, groupby, islice
from pathlib import Path

from benchmarks.setups import HANDLE, argument_parser, endless_threads, fill_channel, installation, post
from replyguard.standin import StandIn
from replyguard_detector import Comment, Detector
from replyguard_server.channels import one_scan
from replyguard_server.clock import now
from replyguard_server.database.bulk import insert_comments
from replyguard_server.scoring.scorer import BATCH, score_step
from tests.support.apps import open_app
from tests.support.processes import Process

BASELINE_COMMENTS = 20_000


def detector_rate(standin: StandIn, model: str | None) -> float:
    """Comments a second through the library, in batches of whole threads."""
    detector, batch, scored = Detector(model), [], 0
    comments = list(standin.comments.values())[:BASELINE_COMMENTS]
    start = time.perf_counter()
    for _, thread in groupby(comments, lambda comment: comment.parent or comment):
        batch += [Comment(c.text, c.id, c.parent and c.parent.id, c.author, c.video.title) for c in thread]
        if len(batch) >= BATCH or scored + len(batch) == len(comments):
            scored += len(detector.score(batch))
            batch = []
    return scored / (time.perf_counter() - start)


def time_scan(setup: str, standin: StandIn, model: str | None) -> tuple[float, float]:
    """The seconds and the peak megabytes of the whole command, start-up included."""
    with installation(setup, standin, model=model, youtube_daily_quota=1_000_000) as (home, settings):
        start, peak = time.perf_counter(), 0
        with Process(home, "scan", HANDLE, **settings) as scan:
            while scan.process.poll() is None:
                with suppress(OSError, TypeError):
                    peak = int(
                        re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{scan.process.pid}/status").read_text())[1]
                    )
                time.sleep(0.05)
            seconds = time.perf_counter() - start
            assert scan.process.returncode == 0, scan.output
            assert f"{len(standin.comments):,} stored" in scan.output, scan.output
    return seconds, peak / 1000


def time_reply(setup: str, threads: Iterator[list[str]], replies: int, model: str | None) -> float:
    """The CPU seconds that scoring one more reply takes, in a thread that has so many."""
    texts = chain.from_iterable(threads)
    with StandIn() as standin, installation(setup, standin, model=model) as (home, settings):
        video = standin.add_video(standin.add_channel("Benchmark", HANDLE))
        top = post(standin, video, list(islice(texts, replies + 1)), timedelta(hours=1))
        with open_app(home, **settings) as app, app.app_context():
            scan = one_scan.prepare(HANDLE)
            one_scan.run(scan, lambda _: None)
            reply = {"youtube_id": "new", "thread_id": top, "text": next(texts), "published_at": now()}
            insert_comments([{"channel_id": scan.channel.id, "live": True, **reply}])
            start = time.process_time()
            score_step(scan.channel.id)
            return time.process_time() - start


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    options = parser.parse_args()
    print("| set-up | comments | seconds | a second | detector alone | share of it | peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for size in [3000] if options.small else options.sizes:
        with StandIn() as standin:
            fill_channel(standin, endless_threads(options.data), size)
            baseline, total = detector_rate(standin, options.model), len(standin.comments)
            for setup in options.setups:
                seconds, peak = time_scan(setup, standin, options.model)
                rate = total / seconds
                print(
                    f"| {setup} | {total:,} | {seconds:.1f} | {rate:,.0f} | {baseline:,.0f} "
                    f"| {rate / baseline:.0%} | {peak:.0f} |",
                    flush=True,
                )
    replies = 1000 if options.small else 20_000
    print(f"\n| set-up | CPU seconds for one more reply after {replies:,} |\n|---|--:|")
    for setup in options.setups:
        print(f"| {setup} | {time_reply(setup, endless_threads(options.data), replies, options.model):.2f} |")


if __name__ == "__main__":
    main()
