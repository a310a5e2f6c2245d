import re
from html import unescape

from playwright.sync_api import expect

from replyguard_detector.verdict import Kind
from replyguard_server.database.encryption import write_secret
from replyguard_server.database.locks import update_channel
from replyguard_server.tables.comments import Visibility
from replyguard_server.youtube.connection import mark_dead
from replyguard_server.youtube.keys import SECRET_NAME
from tests.dashboard.browsing import check_page
from tests.dashboard.comments import add_channel, comment, connect, keep_watch, listed, save
from tests.dashboard.people import client_of

QUEUE = "/channels/1/review"


def test_an_open_queue_tells_of_new_comments_and_of_stopped_scanning(site, channel, page):
    def wait():
        page.clock.fast_forward(11_000)

    page.clock.install()
    page.goto(QUEUE)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    save(site, comment(channel, "you idiot"))
    wait()
    expect(page.locator(".comment")).to_have_count(1)
    page.wait_for_load_state()

    # Far down a long list, where only its being new gives it away.
    page.goto(f"{QUEUE}?tab=all&sort=oldest")
    older = save(site, *(comment(channel, f"nice {n}", 0.1, days_old=1) for n in range(60)))
    wait()
    expect(page.locator("#announcement")).to_have_text("25+ new comments. Show them")
    page.evaluate("window.stayed = true")
    page.get_by_role("link", name="Show them").click()
    expect(page.locator(".comment").first).to_have_attribute("data-id", str(older[0].id))
    save(site, comment(channel, "lovely", 0.1))
    wait()
    expect(page.locator("#announcement")).to_have_text("1 new comment. Show it")
    expect(page.get_by_role("link", name="All 62")).to_be_visible()
    assert page.evaluate("window.stayed")

    page.goto(QUEUE)
    place = page.locator(".comment").bounding_box()
    save(site, comment(channel, "I will find you", kinds=[Kind.THREAT]))
    wait()
    expect(page.locator("#announcement")).to_have_text("A likely threat has arrived. Show it")
    assert page.locator(".comment").bounding_box() == place
    check_page(page)
    page.locator(".comment").first.get_by_role("button", name="Keep").click()
    expect(page.locator("#finished")).to_contain_text("A likely threat has arrived")
    expect(page.locator("#count")).to_have_text("1 comment")
    page.get_by_role("link", name="Show the list again").click()
    expect(page.locator(".comment")).to_contain_text("I will find you")

    page.keyboard.press("a")
    expect(page.locator("#finished")).to_contain_text("That is all of them")
    with site.app_context():
        update_channel(channel.id, watched=False)
    wait()
    expect(page.locator("#finished")).to_contain_text("New comments are not being checked")
    expect(page.locator("#notices")).to_contain_text("Scanning is paused")
    check_page(page)

    page.goto(f"{QUEUE}?tab=decided")
    place = page.locator(".comment").first.bounding_box()
    keep_watch(site, channel)
    wait()
    expect(page.locator("#notices")).to_have_text("The problem that was shown here has ended.")
    assert page.locator(".comment").first.bounding_box() == place


def test_an_open_queue_tells_when_decisions_or_the_page_itself_are_cut_off(site, channel, page):
    connect(site, channel)
    save(site, comment(channel, "you idiot"), comment(channel, "you fool"))
    page.clock.install()
    page.goto(QUEUE)
    page.context.set_offline(True)
    page.clock.fast_forward(11_000)
    expect(page.locator("#announcement")).to_have_text("This page cannot look for new comments. Reload it")
    page.context.set_offline(False)
    assert all("ERR_INTERNET_DISCONNECTED" in problem for problem in page.problems)
    page.problems.clear()

    with site.app_context():
        write_secret(SECRET_NAME, "AIza-scanning-goes-on")
        mark_dead(channel.id)
    page.clock.fast_forward(11_000)
    expect(page.locator("#announcement")).to_have_text("Decisions are not reaching YouTube. See why")
    page.keyboard.press("h")
    expect(page.locator("#toast")).to_contain_text("Nothing reaches YouTube until")
    page.keyboard.press("a")
    expect(page.locator("#toast span")).to_have_text("Keeping 1 comment.")


def test_a_threat_from_before_the_period_keeps_the_queue_from_looking_clear(site, channel, owner):
    save(site, comment(channel, "you idiot", days_old=9))
    assert "Nothing to review" in owner.get(QUEUE).text
    threat = save(site, comment(channel, "I will find you", kinds=[Kind.THREAT], days_old=9))
    page = unescape(owner.get(QUEUE).text)
    assert "Nothing to review" not in page
    link = re.search('href="([^"]+)">1 likely threat is still public', page)[1]
    assert listed(owner.get(link)) == [threat.id]


def test_held_threats_are_counted_and_come_first_on_every_page(any_app):
    channel, owner = add_channel(any_app), client_of(any_app)
    threats, others = (
        save(any_app, *(comment(channel, "words", visibility=Visibility.HELD, **columns) for _ in range(27)))
        for columns in ({"kinds": [Kind.THREAT], "days_old": 9}, {})
    )
    assert "27 likely threats are held" in owner.get(QUEUE).text
    found, after = [], ""
    while after is not None:
        part = owner.get("/channels/1/comments", query_string={"tab": "held", "after": after})
        found, after = found + listed(part), part.json["after"]
    assert found == [each.id for each in (*reversed(threats), *reversed(others))]
