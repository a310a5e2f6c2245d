"""Fills the stand-in with the real threads of the paper's dataset."""

import random
from datetime import timedelta
from pathlib import Path

from replyguard.console import open_comments
from replyguard.standin import StandIn
from replyguard_detector.errors import ReplyguardError
from replyguard_server.clock import now

# The threads are years old. They are spread over the week that the review queue opens on.
SPREAD = timedelta(days=6)


def add_paper_channel(standin: StandIn, folder: Path) -> str:
    paths = sorted(folder.glob("set1_*.csv")) or sorted(folder.glob("caaldyc/set1_*.csv"))
    if not paths:
        raise ReplyguardError(
            f"There is no set1_abusive.csv in {folder}. docs/paper.md says where to get the data."
        )
    chance = random.Random(0)
    channel = standin.add_channel("The paper's threads", "@caaldyc")
    videos: dict[str, str] = {}
    for path in paths:
        with open_comments(str(path), None) as records:
            for record in records:
                if record.parent_id is None:
                    # A few threads stand in the files twice.
                    repeated = record.id in standin.comments
                    time = now() - SPREAD * chance.uniform(0.02, 1)
                if repeated:
                    continue
                title = record.video_title or ""
                if title not in videos:
                    videos[title] = standin.add_video(channel, title, now() - SPREAD)
                time += timedelta(seconds=30)
                # The dataset names no authors.
                if record.parent_id is None:
                    standin.add_comment(videos[title], record.text, None, time, record.id)
                else:
                    standin.add_reply(record.parent_id, record.text, None, time)
    return channel
