"""What the extension costs a page in real Chromium: long tasks and memory."""

from contextlib import contextmanager
from itertools import chain, islice

from playwright.sync_api import sync_playwright

from benchmarks.setups import argument_parser, endless_threads
from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.viewer import open_viewer

# The extension does not run on this host.
WITHOUT_EXTENSION = "https://music.youtube.com/watch?v=video"
LOAD = 20  # YouTube loads this many threads at a time.

APPEND = """(html) => {
    document.querySelector("[data-threads]").insertAdjacentHTML("beforeend", html);
    return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}"""
NAVIGATE = """([number, html]) => {
    history.pushState(null, "", `/watch?v=${number}`);
    document.title = `Video ${number} - YouTube`;
    document.querySelector("ytd-app").innerHTML = html;
}"""


def take(texts, count):
    return [Post(text) for text in islice(texts, count)]


def row(name, figure):
    print(f"| {name} | {figure} |", flush=True)


@contextmanager
def traced(viewer, name):
    """Report the longest task of the page, and the longest run of the extension's own script."""
    session, events, ended = viewer.context.new_cdp_session(viewer.page), [], []
    session.on("Tracing.dataCollected", lambda data: events.extend(data["value"]))
    session.on("Tracing.tracingComplete", lambda _: ended.append(True))
    session.send("Tracing.start", {"categories": "devtools.timeline,disabled-by-default-devtools.timeline"})
    yield
    session.send("Tracing.end")
    viewer.wait_until(lambda: ended)
    session.detach()

    def longest(wanted):
        # Time on the CPU, which other programs on the machine do not stretch.
        return max((event.get("tdur", 0) for event in events if wanted(event)), default=0) / 1000

    threads = {event["tid"] for event in events if event["name"] == "Layout"}
    task = longest(lambda event: event["name"] == "RunTask" and event["tid"] in threads)
    script = longest(lambda event: "/content/" in event.get("args", {}).get("data", {}).get("url", ""))
    row(name, f"longest task {task:.0f} ms" + (f", the extension's script {script:.0f} ms" if script else ""))


def long_tasks(viewer, texts, size):
    loads = [markup.threads(take(texts, LOAD)) for _ in range(size // LOAD)]
    viewer.watch([], url=WITHOUT_EXTENSION)
    with traced(viewer, f"Loading {size:,} comments, without the extension"):
        for html in loads:
            viewer.page.evaluate(APPEND, html)

    viewer.choose(other="blur")
    viewer.watch([])
    with traced(viewer, f"Loading {size:,} comments, blurring"):
        for html in loads:
            viewer.page.evaluate(APPEND, html)
        viewer.wait_for_marks()
    for change in ({"paused": True}, {"paused": False}, {"sensitivity": "high"}, {"other": "hide"}):
        with traced(viewer, f"Setting {change} on that page"):
            viewer.choose(**change)
            viewer.page.wait_for_timeout(size)

    one_thread = markup.thread(Post("A long thread", replies=take(texts, size)))
    for name, url in (
        ("without the extension", WITHOUT_EXTENSION),
        ("hiding", "https://www.youtube.com/watch"),
    ):
        viewer.watch([], url=url)
        with traced(viewer, f"A thread of {size:,} replies at once, {name}"):
            viewer.page.evaluate(APPEND, one_thread)
            if url != WITHOUT_EXTENSION:
                viewer.wait_for_marks()


def memory(viewer, texts, navigations):
    viewer.watch([])
    session = viewer.context.new_cdp_session(viewer.page)
    for number in range(1, navigations + 1):
        viewer.page.evaluate(NAVIGATE, [number, markup.watch(take(texts, 100))])
        viewer.wait_for_marks()
        if number in (10, 25, 50, 100):
            session.send("HeapProfiler.collectGarbage")
            heap, nodes = session.send("Runtime.getHeapUsage"), session.send("Memory.getDOMCounters")["nodes"]
            row(f"After {number} navigations", f"{heap['usedSize'] / 1e6:.1f} MB of heap, {nodes:,} nodes")


def main():
    options = argument_parser(__doc__).parse_args()
    texts = chain.from_iterable(endless_threads(options.data))
    print("| Measure | Result |\n|---|---|")
    with sync_playwright() as playwright, open_viewer(playwright) as viewer:
        long_tasks(viewer, texts, 200 if options.small else 2000)
        memory(viewer, texts, 10 if options.small else 100)


if __name__ == "__main__":
    main()
