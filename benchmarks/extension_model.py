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

STEPS = """<script type="module">
const list = document.querySelector("[data-threads]");
const report = (value) => fetch("/report", {method: "POST", body: value});
async function load() {
    list.innerHTML = await (await fetch("/comments")).text();
    const start = performance.now();
    await new Promise((resolve) => new MutationObserver((_, observer) => {
        if (list.querySelector("[data-test]:not([data-replyguard])")) return;
        observer.disconnect();
        resolve();
    }).observe(list, {subtree: true, attributeFilter: ["data-replyguard"]}));
    return performance.now() - start;
}
await load();
await report(performance.now());
for (let count = 0; count < %d; count++) await report(await load());
await new Promise((resolve) => setTimeout(resolve, %d * 1000));
await report(await load());
location.replace("about:blank");
</script>"""


def youtube(texts, loads, reports):
    app = Flask(__name__)
    page = markup.document(markup.watch([]) + STEPS % (loads, IDLE_SECONDS), "Bread")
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


def megabytes():
    """The extension process's own memory, without the browser's shared code. A stopped process has none."""
    with suppress(FileNotFoundError, ProcessLookupError):
        for pid in descendants(os.getpid()):
            status = Path(f"/proc/{pid}/status").read_text()
            if "WebExtensions" in status or "--extension-process" in Path(f"/proc/{pid}/cmdline").read_text():
                return int(status.split("RssAnon:")[1].split()[0]) * 1024 / 1e6
    return 0


def measure(browser, texts, loads):
    reports, waits, memory = Queue(), [], []
    with served_over_https(youtube(texts, loads, reports)) as port, browser(port) as visit:
        time.sleep(5)  # The browser's own start is not the extension's.
        before = megabytes()
        visit(f"https://www.youtube.com:{port}/watch")
        deadline = time.monotonic() + 5 * IDLE_SECONDS
        while len(waits) < loads + 2:
            assert time.monotonic() < deadline, "The page's comments were not marked."
            with suppress(Empty):
                waits.append(reports.get(timeout=0.25))
            memory.append(megabytes())
        time.sleep(IDLE_SECONDS)
        cold, *warm, after_idling = waits
        p95 = quantiles(warm, n=20, method="inclusive")[-1]
        return {
            f"From opening the first page to its last of {LOAD} marks": f"{cold:.0f} ms",
            f"Each {LOAD} comments after that": f"median {median(warm):.0f} ms, p95 {p95:.0f} ms",
            f"The same, after {IDLE_SECONDS} s without comments": f"{after_idling:.0f} ms",
            "Memory of the extension's process, before YouTube": f"{before:.0f} MB",
            "The same, on YouTube": f"{memory[-1]:.0f} MB, at most {max(memory):.0f} MB",
            f"The same, {IDLE_SECONDS} s after leaving": f"{megabytes():.0f} MB",
        }


def main():
    options = argument_parser(__doc__).parse_args()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    in_chromium, in_firefox = (
        measure(browser, chain.from_iterable(endless_threads(options.data)), 10 if options.small else 100)
        for browser in (chromium, firefox)
    )
    print("| Measure | Chromium | Firefox |\n|---|---|---|")
    for name, figure in in_chromium.items():
        print(f"| {name} | {figure} | {in_firefox[name]} |")


if __name__ == "__main__":
    main()
