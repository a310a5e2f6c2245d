"""The model inside the extension, in Chromium and Firefox: time to a mark, and memory. Linux only.

A debugger would keep the background alive, so the page runs the steps itself and reports each.
"""

import logging
import os
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from queue import Empty, Queue
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import requests
from flask import Flask, request

from benchmarks.setups import argument_parser, endless_threads
from replyguard_detector.model import find_folder
from replyguard_extension.bundles import files, write_folder
from tests.extension import markup
from tests.extension.firefox import open_firefox, served_over_https
from tests.extension.markup import Post
from tests.support.chromium import launch_options
from tests.support.processes import wait_for

LOAD = 20  # YouTube loads this many threads at a time.
IDLE_SECONDS = 70  # A browser stops an idle background after 30, and the extension looks for tabs every 20.
SAMPLE_SECONDS = 0.02

MARK_TIMES = """<script type="module">
const list = document.querySelector("[data-threads]");
const report = (value) => fetch("/report", {method: "POST", body: value});
async function load() {
    list.innerHTML = await (await fetch("/comments")).text();
    const times = {start: performance.now()};
    await new Promise((resolve) => new MutationObserver((_, observer) => {
        if (list.querySelector("[data-replyguard]")) times.first ??= performance.now();
        if (list.querySelector("[data-test]:not([data-replyguard])")) return;
        observer.disconnect();
        resolve();
    }).observe(list, {subtree: true, attributeFilter: ["data-replyguard"]}));
    return {...times, last: performance.now()};
}
const cold = await load();
await report(cold.first);
await report(cold.last);
for (const seconds of %s) {
    if (seconds) await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    const {start, last} = await load();
    await report(last - start);
}
location.replace("about:blank");
</script>"""


def youtube(texts, pauses, reports):
    app = Flask(__name__)
    page = markup.document(markup.watch([]) + MARK_TIMES % pauses, "Bread")
    app.add_url_rule("/watch", "watch", lambda: page)
    app.add_url_rule("/comments", "comments", lambda: markup.threads(map(Post, islice(texts, LOAD))))
    app.add_url_rule("/report", "report", lambda: reports.put(float(request.data)) or "", methods=["POST"])
    return app


@contextmanager
def chromium(_port):
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        write_folder(files(find_folder(None)), folder := Path(scratch, "extension"))
        options = launch_options(
            *("--headless", "--no-sandbox", "--remote-debugging-port=0", "--ignore-certificate-errors"),
            *(f"--user-data-dir={scratch}", f"--load-extension={folder}"),
            "--host-resolver-rules=MAP www.youtube.com 127.0.0.1, MAP * ~NOTFOUND",
        )
        with subprocess.Popen(
            [options["executable_path"], *options["args"]], stderr=subprocess.DEVNULL
        ) as process:
            try:
                port_file = Path(scratch, "DevToolsActivePort")
                port = wait_for(lambda: port_file.exists() and port_file.read_text().split())[0]
                tabs = f"http://127.0.0.1:{port}/json"
                wait_for(lambda: "welcome.html" in requests.get(tabs).text)
                yield lambda url: requests.put(f"{tabs}/new?{url}")
            finally:
                process.terminate()


@contextmanager
def firefox(port):
    with open_firefox(port) as driver:
        yield driver.get


def descendants(pid):
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield child
            yield from descendants(child)


def extension_process():
    for pid in descendants(os.getpid()):
        with suppress(FileNotFoundError, ProcessLookupError):
            status = Path(f"/proc/{pid}/status").read_text()
            if "WebExtensions" in status or "--extension-process" in Path(f"/proc/{pid}/cmdline").read_text():
                return pid
    return None


def megabytes(pid):
    """A process's own memory, without the browser's shared code. A stopped process has none."""
    with suppress(FileNotFoundError, ProcessLookupError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0]) * 1024 / 1e6
    return 0


@contextmanager
def visited(browser, texts, pauses):
    """In a fresh browser, load comments at once and after each pause. Gives the times, and the memory."""
    reports, times = Queue(), []
    with served_over_https(youtube(texts, pauses, reports)) as port, browser(port) as visit:
        time.sleep(5)  # The browser's own start is not the extension's.
        memory = [megabytes(pid := extension_process())]
        visit(f"https://www.youtube.com:{port}/watch")
        deadline = time.monotonic() + 5 * IDLE_SECONDS
        while len(times) < len(pauses) + 2:
            assert time.monotonic() < deadline, "The page's comments were not marked."
            with suppress(Empty):
                times.append(reports.get(timeout=SAMPLE_SECONDS))
            memory.append(megabytes(pid))
        yield times, memory


def cold_starts(browser, texts, starts):
    firsts, lasts, peaks = [], [], []
    for _ in range(starts):
        # The browser goes on compiling the runtime after the first marks, which is when memory peaks.
        with visited(browser, texts, [3]) as ((first, last, _), memory):
            firsts.append(first)
            lasts.append(last)
            peaks.append(max(memory))

    def spread(values, unit):
        return f"median {median(values):.0f} {unit}, at most {max(values):.0f} {unit}"

    return {
        "From opening the first page to its first marks": spread(firsts, "ms"),
        f"The same, to its last of {LOAD} marks": spread(lasts, "ms"),
        "Peak of memory in that start": spread(peaks, "MB"),
    }


def long_visit(browser, texts, loads):
    with visited(browser, texts, [0] * loads + [IDLE_SECONDS]) as ((_, _, *warm, after_idling), memory):
        time.sleep(IDLE_SECONDS)
        afterwards = megabytes(extension_process())
    p95 = quantiles(warm, n=20, method="inclusive")[-1]
    return {
        f"Each {LOAD} comments after that": f"median {median(warm):.0f} ms, p95 {p95:.0f} ms",
        f"The same, after {IDLE_SECONDS} s without comments": f"{after_idling:.0f} ms",
        "Memory of the extension's process, before YouTube": f"{memory[0]:.0f} MB",
        "The same, on YouTube": f"{memory[-1]:.0f} MB, at most {max(memory):.0f} MB",
        f"The same, {IDLE_SECONDS} s after leaving": f"{afterwards:.0f} MB",
    }


def measure(browser, options):
    texts = chain.from_iterable(endless_threads(options.data))
    # Taking the first comment reads the data sets, for seconds, which must not count as the page's time.
    texts = chain([next(texts)], texts)
    figures = cold_starts(browser, texts, 1 if options.small else 5)
    return figures if options.cold else figures | long_visit(browser, texts, 10 if options.small else 100)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--cold", action="store_true", help="only the cold starts")
    options = parser.parse_args()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    in_chromium, in_firefox = (measure(browser, options) for browser in (chromium, firefox))
    print("| Measure | Chromium | Firefox |\n|---|---|---|")
    for name, figure in in_chromium.items():
        print(f"| {name} | {figure} | {in_firefox[name]} |")


if __name__ == "__main__":
    main()
