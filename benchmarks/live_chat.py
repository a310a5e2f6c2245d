"""The busiest minute of real live chats, replayed to the extension with Hide on, in Chromium and Firefox."""

import csv
import gzip
import logging
from bisect import bisect_left
from contextlib import contextmanager
from itertools import chain, islice
from statistics import median

from playwright.sync_api import sync_playwright
from selenium.webdriver.common.by import By
from werkzeug import Response

from benchmarks.extension import row, traced
from benchmarks.setups import argument_parser, endless_threads
from tests.extension import markup
from tests.extension.firefox import open_firefox, served_over_https
from tests.extension.markup import Post
from tests.extension.samples import INSULT
from tests.extension.viewer import CHAT_URL, open_viewer
from tests.support.processes import wait_for

ROWS = 250  # The chat reuses its rows beyond this many.
SAMPLES_A_SECOND = 15
# The replay starts once the model has loaded and marked this.
CHAT = markup.chat(markup.chat_message(Post(INSULT)))
READY = "[data-replyguard=abusive]"

REPLAY = f"""async (messages) => {{
    const [waiting, delays, start] = [new Map(), [], performance.now()];
    new MutationObserver(() => {{
        for (const [row, due] of waiting) {{
            if (!row.dataset.replyguard) continue;
            delays.push(performance.now() - due);
            waiting.delete(row);
        }}
    }}).observe(document, {{subtree: true, attributeFilter: ["data-replyguard"]}});
    // Firefox reports no long tasks, but none can be longer than the time between two turns of this loop.
    let [pause, last] = [0, start];
    for (let next = 0; next < messages.length || waiting.size; last = performance.now()) {{
        for (; next < messages.length && start + messages[next][0] <= last; next++) {{
            const row = ({markup.POST_TO_CHAT})(messages[next][1], {ROWS});
            // The extension then writes it anew, even where the new message has the old one's verdict.
            delete row.dataset.replyguard;
            waiting.set(row, start + messages[next][0]);
        }}
        await new Promise((resolve) => setTimeout(resolve));
        pause = Math.max(pause, performance.now() - last);
    }}
    return {{delays, pause}};
}}"""


def busiest(log, seconds):
    """The stretch of a log, as (time, text), that has the most messages. Its times start at 0."""
    times = [time for time, _ in log]
    first, end = max(
        ((place, bisect_left(times, time + seconds)) for place, time in enumerate(times)),
        key=lambda ends: ends[1] - ends[0],
    )
    return [(time - times[first], text) for time, text in log[first:end]]


def read_logs(data):
    if data is None:
        texts = islice(chain.from_iterable(endless_threads(None)), 60 * SAMPLES_A_SECOND)
        yield [(number / SAMPLES_A_SECOND, text) for number, text in enumerate(texts)]
        return
    for name in ("irl_stream", "press_briefing", "news"):
        with gzip.open(data / f"youtube/livechat_{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
            yield sorted((float(message["seconds"]), message["text"]) for message in csv.DictReader(file))


@contextmanager
def chat_in_chromium():
    with sync_playwright() as playwright, open_viewer(playwright) as viewer:
        viewer.welcome.get_by_label("Hide").check()
        viewer.visit(CHAT, CHAT_URL)
        viewer.page.wait_for_selector(READY)
        yield viewer


def in_chromium(messages):
    with chat_in_chromium() as viewer:
        return viewer.page.evaluate(REPLAY, messages)


def in_firefox(messages):
    page = Response(markup.document(CHAT, "Live"), mimetype="text/html")
    with served_over_https(page) as port, open_firefox(port) as firefox:
        wait_for(lambda: firefox.find_elements(By.CSS_SELECTOR, "input:checked"))
        firefox.find_element(By.CSS_SELECTOR, "[value=hide]").click()
        firefox.get(f"https://www.youtube.com:{port}/live_chat")
        wait_for(lambda: firefox.find_elements(By.CSS_SELECTOR, READY))
        firefox.set_script_timeout(110)
        return firefox.execute_script(f"return ({REPLAY})(arguments[0])", messages)


def main():
    options = argument_parser(__doc__).parse_args()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    seconds = 5 if options.small else 60
    flood = max((busiest(log, seconds) for log in read_logs(options.data)), key=len)
    messages = [[1000 * time, markup.chat_message(Post(text))] for time, text in flood]
    print("| Measure | Result |\n|---|---|")
    row(f"Messages in {seconds} s", f"{len(flood):,}, up to {len(busiest(flood, 1))} in one second")
    for browser, replay in [("Chromium", in_chromium), ("Firefox", in_firefox)]:
        result = replay(messages)
        delays = result["delays"]
        late = len(messages) - sum(delay <= 1000 for delay in delays)
        figures = f"median {median(delays):.0f} ms, at most {max(delays):.0f} ms; {late} over 1 s"
        row(f"{browser}: from a message's time to its verdict", figures)
        row(f"{browser}: longest time between two turns of the page's timer", f"{result['pause']:.0f} ms")
    # A pause above also counts the time in which other programs had the CPU. Tracing slows, so it runs apart.
    with chat_in_chromium() as viewer, traced(viewer, "Chromium: the page's time on the CPU"):
        viewer.page.evaluate(REPLAY, messages)


if __name__ == "__main__":
    main()
