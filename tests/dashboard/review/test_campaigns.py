from playwright.sync_api import expect

from replyguard_server.review import campaigns, paging
from replyguard_server.review.choices import copies_by_leader
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.review.selection import Selection
from replyguard_server.tables.comments import Action, Flag, SpamReason
from tests.dashboard.browsing import check_page, forgive
from tests.dashboard.comments import actions_on, add_channel, add_video, comment, connect, edit, save
from tests.support.processes import wait_for

MARKUP = "<img src=x onerror=alert(1)>"


def spam(site, channel, campaign_id, *texts, **options):
    comments = [comment(channel, text, 0, author=f"@bot{n}", **options) for n, text in enumerate(texts)]
    for one in comments:
        one.flag, one.spam_reason, one.campaign_id = Flag.SPAM, SpamReason.CAMPAIGN, campaign_id
    return save(site, *comments)


def test_each_comment_is_on_one_card_and_a_card_decides_only_the_texts_that_it_shows(any_app, monkeypatch):
    monkeypatch.setattr(paging, "CAMPAIGNS_ON_A_PAGE", 2)
    monkeypatch.setattr(campaigns, "MOST_TEXTS", 2)
    channel = add_channel(any_app)
    large = spam(any_app, channel, 3, "a", "b", "c", "A")
    small, last = spam(any_app, channel, 2, "d", "e"), spam(any_app, channel, 1, "f")
    alone = spam(any_app, channel, None, "a", "a")
    with any_app.app_context():
        selection = Selection(channel.id, CommentFilter(tab=Tab.SPAM))
        first = paging.page_of(selection, None)
        cards = [first.campaigns[one.id][0] for one in first.comments]
        assert [(set(card.comment_ids), card.left_out) for card in cards] == [
            ({one.id for one in large if one.text != "c"}, 1),
            ({one.id for one in small}, 0),
        ]
        second = paging.page_of(selection, first.next_cursor)
        assert [one.id for one in second.comments] == [last.id, alone[1].id]
        assert (second.campaigns, second.next_cursor) == ({}, None)
        assert copies_by_leader(selection, second.copies) == {alone[1].id: [one.id for one in alone]}
        assert len(paging.page_of(selection.changed(campaign=3), None).comments) == len(large)


def test_a_campaign_without_authors_claims_no_number_of_accounts(site, channel, owner):
    members = spam(site, channel, 1, "Ask Odile", "Ask Odile today")
    for member in members:
        member.author_id = None
    save(site, *members)
    assert "<strong>Campaign of 2 comments</strong>" in owner.get("/channels/1/review?tab=spam").text


def test_one_decision_covers_a_campaign_but_no_comment_that_joined_or_changed_since(site, channel, page):
    connect(site, channel)
    video = add_video(site, channel)
    shown = spam(site, channel, 1, "Ask Odile", "ask odile", f"Odile {MARKUP}", "Who is she?", video=video)
    page.goto("/channels/1/review?tab=spam")
    card = page.get_by_role("article")
    expect(card).to_contain_text("Campaign of 4 comments by 4 accounts")
    expect(card.get_by_role("listitem")).to_have_count(3)
    expect(card).to_contain_text(MARKUP)
    expect(page.locator("#count")).to_have_text("4 comments")
    check_page(page)

    edit(site, shown[2], "Sorry, I was hacked")
    card.get_by_role("button", name="Hold").click()
    expect(page.get_by_role("dialog")).to_contain_text("Sorry, I was hacked")
    page.keyboard.press("Enter")
    expect(card).to_contain_text("Sorry, I was hacked")
    assert set(actions_on(site, *shown)) == {None}
    forgive(page, "409")

    late = spam(site, channel, 1, "Ask Odile", video=video)
    card.get_by_role("button", name="Hold").press("Enter")
    wait_for(lambda: actions_on(site, *shown, late) == [Action.HOLD] * 4 + [None], timeout=30)
    card.get_by_role("button", name="Undo").press("Enter")
    wait_for(lambda: set(actions_on(site, *shown)) == {None}, timeout=30)
