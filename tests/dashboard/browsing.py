"""Pages in real Chromium, checked for console errors, foreign requests and accessibility."""

from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.dashboard.people import session_cookie

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1440, "height": 900}
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"], preload: false})).violations
    .filter((finding) => ["serious", "critical"].includes(finding.impact))
    .map((finding) => `${finding.id}: ${finding.nodes[0].html} ${finding.nodes[0].failureSummary}`)"""

expect.set_options(timeout=30_000)


@contextmanager
def served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


@contextmanager
def watched_page(browser, base_url, viewport=DESKTOP):
    """A signed-out page. Anything left in `page.problems` at the end fails the test."""
    with browser.new_context(base_url=base_url, viewport=viewport, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(30_000)
        page.problems = problems = []
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or problems.append(sent.url))
        yield page
        assert problems == []


@contextmanager
def signed_in_page(browser, base_url, app, name=None, viewport=DESKTOP):
    """A watched page, signed in as the named account or as the owner."""
    cookie, value = session_cookie(app, name)
    with watched_page(browser, base_url, viewport) as page:
        page.context.add_cookies([{"name": cookie, "value": value, "url": base_url}])
        yield page


def check_page(page):
    """No serious axe-core finding and no sideways scrolling: dark on a phone, then light on a desktop."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    original = page.viewport_size
    for viewport, scheme in [(PHONE, "dark"), (DESKTOP, "light")]:
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        findings = page.evaluate(SERIOUS_FINDINGS)
        assert findings == [], (page.url, scheme, findings)
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth", timeout=5000)
    page.set_viewport_size(original)


def press(page, name):
    page.get_by_role("button", name=name).click()


def forgive(page, failure):
    assert page.problems and all(failure in problem for problem in page.problems)
    page.problems.clear()
