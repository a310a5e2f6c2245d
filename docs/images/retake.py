"""Retakes the dashboard's screenshots from the demo: python -m docs.images.retake"""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.support.chromium import launch_options
from tests.support.processes import Server, wait_for

HERE = Path(__file__).parent


def retake(page, demo):
    def shows(path, text):
        page.goto(f"{demo.url}/channels/1/{path}")
        return text in page.inner_text("main")

    page.goto(demo.link)
    wait_for(lambda: shows("review?tab=set_aside", "like comments that were kept"), 300, interval=2)
    wait_for(lambda: shows("overview", "people attacked under a comment"), 300, interval=2)

    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{demo.url}/channels/1/review")
    page.screenshot(path=HERE / "queue.png")

    page.set_viewport_size({"width": 390, "height": 560})
    page.get_by_role("button", name="Reject").first.click()
    page.get_by_role("dialog").wait_for()
    page.screenshot(path=HERE / "reject.png", animations="disabled")

    page.set_viewport_size({"width": 1280, "height": 960})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{demo.url}/channels/1/overview", wait_until="networkidle")
    page.wait_for_selector(".plot-container")
    page.screenshot(path=HERE / "overview.png")


if __name__ == "__main__":
    with TemporaryDirectory() as home, Server(home, "demo") as demo, sync_playwright() as playwright:
        retake(playwright.chromium.launch(**launch_options()).new_page(), demo)
        demo.stop()
