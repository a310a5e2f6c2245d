"""Real Chromium with the real extension, on YouTube pages of our own making."""

import json
import re
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

from replyguard_detector.model import find_folder
from replyguard_extension.bundles import files, write_folder
from tests.extension import markup
from tests.support.chromium import launch_options
from tests.support.processes import wait_for

WATCH_URL = "https://www.youtube.com/watch?v=video"
CHAT_URL = "https://www.youtube.com/live_chat?v=video"
MOBILE_URL = "https://m.youtube.com/watch?v=video"
TITLE = "Baking bread at home"
TIMEOUT_MS = 30_000


class Viewer:
    def __init__(self, context):
        self.context = context
        worker = next(iter(context.service_workers), None) or context.wait_for_event("serviceworker")
        self.origin = worker.url.removesuffix("/background/main.js")
        self.page = context.pages[0]
        # The tab that the install opens would otherwise come to the front in the middle of a test.
        self.wait_until(lambda: len(context.pages) > 1)
        self.welcome = context.pages[1]
        self._document = self._frame = ""
        context.set_default_timeout(TIMEOUT_MS)
        context.route(re.compile(r"^https://\w+\.youtube\.com/"), self._answer)
        # Settings go through a page of the extension, which outlives a stopped service worker.
        self._storage = self.open_own_page("manifest.json")

    def _answer(self, route):
        document = self._frame if route.request.frame.parent_frame else self._document
        route.fulfill(
            body=document if route.request.is_navigation_request() else "", content_type="text/html"
        )

    def choose(self, **settings):
        self._storage.evaluate("settings => chrome.storage.local.set(settings)", settings)

    def score(self, texts, sensitivity="medium"):
        """The background's answer, as a page gets it."""
        message = {"type": "score", "texts": texts, "sensitivity": sensitivity}
        return self._storage.evaluate(
            "json => chrome.runtime.sendMessage(JSON.parse(json))", json.dumps(message)
        )

    def close_tabs(self):
        for page in self.context.pages:
            if page is not self._storage:
                page.close()

    def reset(self, **settings):
        """A new tab, and the default settings but for these."""
        self._storage.evaluate("Promise.all([chrome.storage.local.clear(), chrome.storage.session.clear()])")
        self.choose(**settings)
        # On a busy machine the model takes so long to load that comments show as not checked meanwhile.
        self.score([])
        self.page = self.context.new_page()

    def visit(self, body, url=WATCH_URL, title=TITLE, dark=False, frame=""):
        self._frame = markup.document(frame, title, dark)
        self._document = markup.document(body, title, dark)
        self.page.bring_to_front()
        self.page.goto(url)

    def watch(self, posts, **options):
        self.visit(markup.watch(posts), **options)

    def add(self, html, into="[data-threads]"):
        self.page.locator(into).evaluate(
            "(parent, html) => parent.insertAdjacentHTML('beforeend', html)", html
        )

    def comment(self, post):
        return self.page.locator(f'[data-test="{post.id}"]')

    def expect_mark(self, post, state):
        expect(self.comment(post)).to_have_attribute("data-replyguard", state, timeout=TIMEOUT_MS)

    def wait_for_marks(self):
        self.page.wait_for_function("() => !document.querySelector('[data-test]:not([data-replyguard])')")

    def marks(self):
        """Wait until every comment is marked, and return {id: (state, topic)}."""
        self.wait_for_marks()
        rows = self.page.locator("[data-test]").evaluate_all(
            "all => all.map(({dataset}) => [dataset.test, dataset.replyguard, dataset.replyguardTopic])"
        )
        return {comment_id: (state, topic) for comment_id, state, topic in rows}

    def words(self, post):
        return self.comment(post).locator("#content-text, #message, .YtmCommentRendererText")

    def wait_until(self, condition):
        """As wait_for, but the browser goes on being served meanwhile."""
        return wait_for(lambda: condition() or self.page.wait_for_timeout(20), TIMEOUT_MS / 1000, 0)

    def stop_service_worker(self):
        session = self.context.new_cdp_session(self._storage)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.detach()

    def badge(self):
        return self._storage.evaluate(
            """async () => {
                const [tab] = await chrome.tabs.query({active: true, currentWindow: true});
                return chrome.action.getBadgeText({tabId: tab.id});
            }"""
        )

    def open_own_page(self, path):
        page = self.context.new_page()
        page.goto(f"{self.origin}/{path}")
        return page

    def popup(self):
        """The popup in a tab of its own, with the YouTube tab in front as it would be."""
        popup = self.open_own_page("pages/popup.html")
        self.page.bring_to_front()
        return popup


@contextmanager
def open_viewer(playwright, server_url="", folder=None, **settings):
    """`with open_viewer(playwright) as viewer: viewer.watch(posts); viewer.marks()`"""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if not folder:
            write_folder(files(find_folder(None)), folder := Path(scratch, "extension"))
        options = launch_options(f"--disable-extensions-except={folder}", f"--load-extension={folder}")
        with playwright.chromium.launch_persistent_context(Path(scratch, "profile"), **options) as context:
            viewer = Viewer(context)
            viewer.choose(**settings, **({"server": server_url} if server_url else {}))
            yield viewer
