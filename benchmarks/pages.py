"""Milliseconds for the dashboard's pages over HTTP, at a million comments, while a scan is writing."""

import re
import statistics
import sys
import time
from itertools import chain, islice

import requests
from playwright.sync_api import sync_playwright
from sqlalchemy import delete, func, select

from benchmarks import big_channel
from benchmarks.page_addresses import addresses
from benchmarks.setups import (
    HANDLE,
    SETUPS,
    argument_parser,
    endless_threads,
    fill_channel,
    installation,
)
from replyguard.standin import StandIn
from replyguard_server.database import db
from replyguard_server.rules.categories import ALL_ABUSE
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from tests.dashboard.browsing import signed_in_page
from tests.dashboard.people import session_cookie
from tests.support.apps import SECRET_KEY, open_app
from tests.support.chromium import launch_options
from tests.support.processes import Process, Server, wait_for

FLAGGED = 0.11
FEWEST_SAMPLES = 20
# Notes how long each key press takes to reach the screen, and whether the next comment was there by then.
STOPWATCH = """() => {
    window.presses = [];
    addEventListener("keydown", (event) => requestAnimationFrame(() => setTimeout(() => {
        const arrived = document.activeElement.matches(".comment:not(.decided)");
        presses.push(arrived ? performance.now() - event.timeStamp : Infinity);
    })));
}"""


def timed(action) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def time_pages(server, app, small) -> dict[str, list[float]]:
    with requests.Session() as client:
        client.cookies.set(*session_cookie(app), domain="127.0.0.1")

        def load(address):
            response = client.get(f"{server.url}/channels/1/{address}", allow_redirects=False)
            assert response.status_code == 200, address

        groups = {name: group[:2] if small else group for name, group in addresses().items()}
        # Compiles the templates, as a server's first visitor does.
        for address in {address.split("?")[0]: address for address in chain(*groups.values())}.values():
            load(address)
        timings = {
            name: [
                timed(lambda address=address: load(address))
                for address in group * (1 if small else -(-FEWEST_SAMPLES // len(group)))
            ]
            for name, group in groups.items()
        }
        rules = f"{server.url}/channels/1/rules"
        form = dict.fromkeys(["politics", "religion", "other"], "high") | {
            **dict.fromkeys(ALL_ABUSE, "hold"),
            "words": "sheep, scam",
        }
        form["csrf_token"] = re.search(r'name="csrf_token" value="(.*?)"', client.get(rules).text).group(1)
        timings["Preview of rules"] = [
            timed(lambda: client.post(rules, form).raise_for_status())
            for _ in range(2 if small else FEWEST_SAMPLES)
        ]
        return timings


def time_key_presses(server, app, presses) -> list[float]:
    """Five decisions a second, which is faster than anyone reads."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options()) as browser,
        signed_in_page(browser, server.url, app) as page,
    ):
        page.goto("/channels/1/review?days=0")
        page.evaluate(STOPWATCH)
        for _ in range(presses):
            page.keyboard.press("a")
            page.wait_for_timeout(200)
        return page.evaluate("presses")


def count_stored(app, *conditions) -> int:
    with app.app_context():
        return db.session.scalar(select(func.count()).select_from(StoredComment).where(*conditions))


def prepare(texts, size) -> None:
    """Build the big channel, or clear away the last run's scan from a database that has it."""
    first = db.session.scalar(select(Channel).order_by(Channel.id).limit(1))
    if first is None:
        big_channel.build(texts, size, FLAGGED)
    elif first.youtube_id != big_channel.YOUTUBE_ID:
        sys.exit("That database holds other channels. Give an empty one, or one that this benchmark filled.")
    db.session.execute(delete(Channel).filter_by(handle=HANDLE))
    db.session.commit()


def measure(setup, kept, texts, threads, size, small) -> dict[str, list[float]]:
    with StandIn() as standin, installation(setup, standin, youtube_daily_quota=10**7) as (home, settings):
        if kept:
            settings |= {"database_url": kept, "secret_key": SECRET_KEY}
        fill_channel(standin, threads, 20_000 if small else 150_000)
        with open_app(home, **settings) as app:
            with app.app_context():
                prepare(texts, size)
            with Server(home, "web", **settings) as server, Process(home, "scan", HANDLE, **settings) as scan:
                wait_for(lambda: count_stored(app, StoredComment.channel_id > 1))
                timings = time_pages(server, app, small)
                timings["Key press to next comment"] = time_key_presses(server, app, 5 if small else 80)
                plain_search = StoredComment.text.icontains("piano")
                timings["Baseline: a search by LIKE"] = [
                    timed(lambda: count_stored(app, plain_search)) for _ in "123"
                ]
                if scan.process.poll() is not None:
                    sys.exit(f"The scan ended before the pages had been timed:\n{scan.output[-500:]}")
    return timings


def main() -> None:
    parser = argument_parser(__doc__)
    for setup in SETUPS:
        parser.add_argument(f"--{setup.lower()}", metavar="URL", help="a database to fill once and use again")
    options = parser.parse_args()
    size = 5000 if options.small else 1_000_000
    threads = endless_threads(options.data)
    texts = list(islice(chain.from_iterable(threads), size // 4))
    print(f"{size:,} comments, {FLAGGED:.0%} of them flagged.\n")
    print("| set-up | pages | requests | median, ms | p95, ms | slowest, ms |\n|---|---|--:|--:|--:|--:|")
    for setup in options.setups:
        kept = getattr(options, setup.lower())
        for name, times in measure(setup, kept, texts, threads, size, options.small).items():
            p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
            figures = " | ".join(f"{figure:.0f}" for figure in (statistics.median(times), p95, max(times)))
            print(f"| {setup} | {name} | {len(times)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
