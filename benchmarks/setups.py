"""What the benchmarks share: the two set-ups, and comments to fill the stand-in with."""

import argparse
import csv
import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib.resources import files
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from replyguard.standin import StandIn
from replyguard_server.clock import now
from tests.support import services
from tests.support.apps import SECRET_KEY

SETUPS = ["SQLite", "PostgreSQL"]
HANDLE = "@benchmark"
SOURCES = ["yt_news_threads", "yt_celebrity_threads", "yt_popular", "yt_creators"]
COMMENTS_PER_VIDEO = 2000


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, help="the folder of public data sets; without it, the demo's samples"
    )
    parser.add_argument("--small", action="store_true", help="a quick trial")
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--model", help="for scan, fault_run and commands: paper, or a model folder")
    return parser


@contextmanager
def installation(setup: str, standin: StandIn, **settings: Any) -> Iterator[tuple[Path, dict[str, Any]]]:
    """An empty home, and the settings of this set-up."""
    settings |= {"youtube_api_url": standin.url, "youtube_api_key": standin.api_key}
    with TemporaryDirectory() as home:
        if setup == "SQLite":
            yield Path(home), settings
        else:
            with services.postgres() as create_database:
                yield Path(home), settings | {"database_url": create_database(), "secret_key": SECRET_KEY}


def _read_threads(data: Path | None) -> list[list[str]]:
    if data is None:
        videos = json.loads(files("replyguard.demo").joinpath("samples.json").read_bytes())["videos"]
        return [[c["text"] for c in (top, *top["replies"])] for video in videos for top in video["threads"]]
    threads = defaultdict(list)
    for source in SOURCES:
        with gzip.open(data / "youtube" / f"{source}.csv.gz", "rt", encoding="utf-8", newline="") as file:
            for number, row in enumerate(csv.DictReader(file)):
                threads[source, row.get("thread_id") or number].append(row["text"])
    return list(threads.values())


def endless_threads(data: Path | None) -> Iterator[list[str]]:
    """Threads in a fixed random order. Later rounds are numbered, so that no cache knows their texts."""
    threads = _read_threads(data)
    random.Random(0).shuffle(threads)
    for lap in count():
        for thread in threads:
            yield [f"{text} {lap}" for text in thread] if lap else thread


def post(standin: StandIn, video: str, thread: list[str], age: timedelta = timedelta(0)) -> str:
    author = f"@viewer{len(standin.comments) * 7919 % 50_021}"
    top = standin.add_comment(video, thread[0], author, now() - age)
    for number, text in enumerate(thread[1:]):
        standin.add_reply(top, text, f"{author}-{number}", now() - age)
    return top


def fill_channel(standin: StandIn, threads: Iterator[list[str]], size: int) -> str:
    """A channel with at least so many comments, on videos of the last years."""
    channel, generator = standin.add_channel("Benchmark", HANDLE), random.Random(0)
    for number in range(-(-size // COMMENTS_PER_VIDEO)):
        age = timedelta(days=2 + 3 * number)
        video = standin.add_video(channel, f"Video {number}", now() - age)
        while len(standin.comments) < min(size, (number + 1) * COMMENTS_PER_VIDEO):
            post(standin, video, next(threads), age * (1 - generator.random() ** 4))
    return channel
