"""Replays real comments with model-written campaigns among them, and counts what is called spam.

The comments are stored and scored a few at a time, as they would arrive. The sets give few authors, so
most comments count as by a new account, which favours finding campaigns among the real ones.
"""

import csv
import gzip
import json
import random
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import select

from benchmarks.setups import argument_parser
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.scoring.scorer import score_channel
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import SpamReason, StoredComment
from replyguard_server.transfer.collections import ImportedComment, store_collection
from tests.support.apps import open_app

CAMPAIGNS = Path(__file__).with_name("campaigns")
SOURCES = [
    "spam/savjee_crypto",
    "youtube/yt_threads_9genres",
    "youtube/yt_news_threads",
    "youtube/yt_popular",
    "youtube/yt_creators",
    "youtube/yt_lectures_sight",
    "youtube/livechat_irl_stream",
    "youtube/livechat_news",
]
ARRIVING_AT_ONCE = 200
# A campaign's comments are spread over so many real ones.
SPREAD = 1500
REAL, REAL_SPAM = "real", "real, labelled spam"


class Line(NamedTuple):
    place: float
    text: str
    thread: str
    author: str | None
    # REAL, REAL_SPAM, or the name of a written group.
    origin: str


class Outcome(NamedTuple):
    line: Line
    reason: SpamReason | None
    campaign: int | None
    by_own_words: bool | None


def real_lines(path: Path, size: int) -> list[Line]:
    """A run of whole threads from the middle of the file."""
    threads = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            by_text = "parent_text" in row and (row["parent_text"] or row["text"])
            threads[row.get("thread_id") or by_text or number].append(row)
    rows = [
        (number, row)
        for number, thread in enumerate(threads.values())
        for row in sorted(thread, key=lambda row: bool(row.get("parent_text")))
    ]
    start = max(0, (len(rows) - size) // 2)
    return [
        Line(
            place,
            row["text"],
            str(thread),
            row.get("speaker") or row.get("author"),
            REAL_SPAM if row.get("label") == "1" or row.get("kind") == "spam" else REAL,
        )
        for place, (thread, row) in enumerate(rows[start : start + size])
    ]


def written_lines(groups: dict[str, dict], real: list[Line], generator: random.Random) -> list[Line]:
    lines, staged = [], []
    for name, group in groups.items():
        start = generator.uniform(0, max(0, len(real) - SPREAD - 1))
        places = sorted(generator.uniform(start, min(start + SPREAD, len(real))) for _ in group["comments"])
        for number, (place, text) in enumerate(zip(places, group["comments"], strict=True)):
            thread = {"thread": name, "replies": real[int(place)].thread}.get(
                group["place"], f"{name} {number}"
            )
            if group["place"] == "campaign":
                place, _, thread, *_ = generator.choice(staged)
            lines.append(Line(place + 1e-6, text, thread, None, name))
            if group["place"] == "thread" and name.startswith("campaign") and number:
                staged.append(lines[-1])
    return lines


def replay(lines: list[Line]) -> list[Outcome]:
    channel, lines, tops = Channel(title="Replay"), sorted(lines), {}
    with transaction():
        db.session.add(channel)
    comments = [
        ImportedComment(
            str(number),
            line.text,
            tops.setdefault(line.thread, str(number)),
            line.author or f"@account{number}",
            published_at=now() - timedelta(minutes=len(lines) - number),
        )
        for number, line in enumerate(lines)
    ]
    for start in range(0, len(comments), ARRIVING_AT_ONCE):
        store_collection(channel, comments[start : start + ARRIVING_AT_ONCE])
        score_channel(channel.id)
    stored = select(
        StoredComment.youtube_id, StoredComment.spam_reason, StoredComment.campaign_id, StoredComment.spam
    )
    return [
        Outcome(lines[int(id)], *rest)
        for id, *rest in db.session.execute(stored.filter_by(channel_id=channel.id))
    ]


def print_row(name: str, outcomes: list[Outcome]) -> None:
    spam = sum(outcome.reason is not None for outcome in outcomes)
    grouped = sum(outcome.campaign is not None for outcome in outcomes)
    added = sum(outcome.reason is not None and not outcome.by_own_words for outcome in outcomes)
    shares = " | ".join(f"{count:,} ({count / len(outcomes):.2%})" for count in (spam, grouped, added))
    print(f"| {name} | {len(outcomes):,} | {shares} |", flush=True)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--campaigns", choices=["set_aside", "development"], default="set_aside")
    parser.add_argument("--list", type=Path, help="write the misses and all other spam here, to be read")
    options = parser.parse_args()
    if not options.data:
        print("Skipped: it needs real comments, from --data.")
        return
    groups = {
        f"{kind} {number}: {group['style']}": group
        for kind, file in [("campaign", options.campaigns), ("innocent", "innocent")]
        for number, group in enumerate(json.loads((CAMPAIGNS / f"{file}.json").read_bytes()), 1)
    }
    print("| comments | in all | called spam | in a campaign | spam only for that |\n|---|--:|--:|--:|--:|")
    outcomes, generator = [], random.Random(0)
    with TemporaryDirectory() as home, open_app(Path(home), model=options.model) as app, app.app_context():
        for source in SOURCES:
            real = real_lines(options.data / f"{source}.csv.gz", 2000 if options.small else 10_000)
            found = replay(real + written_lines(groups, real, generator))
            print_row(Path(source).name, [outcome for outcome in found if outcome.line.origin == REAL])
            outcomes += found
    for name in [REAL, REAL_SPAM, *groups]:
        if chosen := [outcome for outcome in outcomes if outcome.line.origin == name]:
            print_row("**All real (target: at most 0.3%)**" if name == REAL else name, chosen)
    for title, kind in [("All innocent", "innocent"), ("All campaigns (target: 95%)", "campaign")]:
        print_row(f"**{title}**", [outcome for outcome in outcomes if outcome.line.origin.startswith(kind)])
    if options.list:
        with options.list.open("w", encoding="utf-8") as file:
            for line, reason, campaign, own in outcomes:
                if (reason is None) == line.origin.startswith("campaign"):
                    print(
                        line.origin, reason, campaign, own, " ".join(line.text.split()), sep="\t", file=file
                    )


if __name__ == "__main__":
    main()
