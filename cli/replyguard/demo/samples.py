"""Fills the stand-in with the model-written sample channel."""

import json
import random
from collections.abc import Iterator
from datetime import timedelta
from importlib.resources import files
from itertools import cycle

from replyguard.standin import StandIn
from replyguard_server.clock import now

SAMPLES = json.loads(files(__package__).joinpath("samples.json").read_bytes())
# What the demo's moderator has made of some texts, so that there is something to learn from.
DECISIONS = {
    thread["text"]: thread["decision"]
    for video in SAMPLES["videos"]
    for thread in video["threads"]
    if "decision" in thread
}


def add_sample_channel(standin: StandIn) -> str:
    rng, likes = random.Random(0), random.Random(1)
    channel = standin.add_channel(SAMPLES["channel"]["title"], SAMPLES["channel"]["handle"])
    for sample in SAMPLES["videos"]:
        age = timedelta(days=sample["days_ago"])
        uploaded = now() - age
        video = standin.add_video(channel, sample["title"], uploaded)
        for thread in sample["threads"]:
            # Most comments come soon after the upload.
            time = uploaded + 0.85 * age * rng.random() ** 2
            top = standin.add_comment(video, thread["text"], thread["author"], time)
            # Most get few likes, and a thread with replies gets more.
            standin.like(top, int(likes.paretovariate(1) * (1 + len(thread["replies"]) ** 2)) - 1)
            for reply in thread["replies"]:
                time += timedelta(minutes=rng.uniform(1, 5))
                standin.add_reply(top, reply["text"], reply["author"], time)
    return channel


def arrivals(standin: StandIn, channel: str) -> Iterator[str]:
    """An endless iterator. Each `next` posts a comment under the newest video, and returns its id."""
    video = max(standin.channels[channel].videos, key=lambda video: video.published_at)
    for sample in cycle(SAMPLES["arrivals"]):
        yield standin.add_comment(video.id, sample["text"], sample["author"])
