import re
from html import unescape

from replyguard_detector.verdict import Kind, Topic
from replyguard_server.tables.comments import Action, Flag, Visibility
from tests.dashboard.comments import add_channel, add_video, comment, connect, listed, save, tipped
from tests.dashboard.people import client_of

QUEUE = "/channels/1/review"


def test_the_queue_has_this_weeks_flagged_comments_with_threats_first(site, channel, owner):
    mild, threat, worst, borderline, old, _ = save(
        site,
        comment(channel, "silly fool", 0.7),
        comment(channel, "I will find you", 0.6, kinds=[Kind.THREAT]),
        comment(channel, "utter idiot", 0.99),
        tipped(channel, "oh sure, genius"),
        comment(channel, "ancient idiot", 0.8, days_old=8),
        comment(channel, "lovely video", 0.01),
    )
    assert listed(owner.get(QUEUE)) == [threat.id, worst.id, mild.id, borderline.id]
    assert listed(owner.get(f"{QUEUE}?days=0")) == [threat.id, worst.id, old.id, mild.id, borderline.id]


def test_a_comment_shows_its_place_and_its_grounds(site, channel, owner):
    video = add_video(site, channel)
    top = tipped(channel, "I liked it", video=video, author="@kind")
    reply = comment(
        channel, "🤡 you <b>idiot</b>", parent=top, spans=[[9, 14]], topic=Topic.POLITICS, likes=1200
    )
    save(site, top, reply)
    _, reply_card, top_card = unescape(owner.get(QUEUE).text).split("<article")
    for expected in ["Why bread rises", "Politics", "Insult", "90%", "In reply to", "@kind", "1,200"]:
        assert expected in reply_card
    assert "<b><mark>idiot</mark></b>" in reply_card
    assert f"https://www.youtube.com/watch?v={video.youtube_id}&lc={reply.youtube_id}" in reply_card
    assert "Borderline, shown because of the replies: its own words score 40%" in top_card
    assert "Other" not in top_card
    assert "idiot" in owner.get(f"/channels/1/comments/{top.id}/thread").json["html"]


def test_only_text_known_to_be_harmless_is_left_unblurred(site, channel, owner):
    save(
        site,
        comment(channel, "harmless", 0.1),
        comment(channel, "abusive"),
        comment(channel, "unchecked", None),
        comment(channel, "trusted but rude", flag=Flag.CLEAN, flag_reason="trusted"),
        comment(channel, "missed but rejected", 0.1, action=Action.REJECT),
        comment(channel, None),
    )
    page = owner.get(f"{QUEUE}?tab=all").text
    assert re.findall(r'class="words" dir="auto">(.*?)<', page) == ["harmless"]
    assert "Not checked: in a language" in page and "(Polish)" in page and "has been erased" in page


def test_copies_are_one_card_that_stands_where_the_worst_of_them_does(site, channel, owner):
    others = save(site, *(comment(channel, f"idiot number {n}", 0.6 + n / 200) for n in range(40)))
    copies = save(site, *(comment(channel, "Buy my  COURSE, fool", 0.55) for _ in range(3)))
    worst = save(site, comment(channel, "buy my course, fool", 0.95))
    first = owner.get(QUEUE)
    second = owner.get(unescape(re.search(r'href="([^"]+)">Load more', first.text).group(1)))
    assert listed(first) + listed(second) == [worst.id, *(other.id for other in reversed(others))]
    apart = owner.get(unescape(re.search(r'href="([^"]+)">4 copies', first.text).group(1)))
    assert sorted(listed(apart)) == [*(copy.id for copy in copies), worst.id]


def test_each_tab_has_its_own_comments(site, channel, owner):
    waiting, held_by_youtube, held, kept, unchecked, deleted = save(
        site,
        comment(channel, "a"),
        comment(channel, "b", 0.1, visibility=Visibility.HELD, days_old=50),
        comment(channel, "c", action=Action.HOLD),
        comment(channel, "d", action=Action.KEEP),
        comment(channel, "e", None),
        comment(channel, "f", visibility=Visibility.DELETED),
    )
    for tab, comments in {
        "review": [waiting],
        "held": [held, held_by_youtube],
        "decided": [kept, held],
        "unchecked": [unchecked],
        "abusive": [deleted, held, waiting],
    }.items():
        assert listed(owner.get(f"{QUEUE}?tab={tab}")) == [comment.id for comment in comments], tab
        assert f'data-count="{tab}">{len(comments)}<' in owner.get(QUEUE).text
    assert re.findall(r'data-count="(\w+)">(\d+)', owner.get(f"{QUEUE}?q=a").text) == [("review", "1")]


def test_an_empty_queue_says_why(site, channel, owner):
    assert "Nothing to review" in owner.get(QUEUE).text
    save(site, comment(channel, "not scored yet", None, model_version=None, unchecked=None))
    assert "not every comment has been read and checked" in owner.get(QUEUE).text
    save(site, comment(channel, "you idiot", days_old=30))
    assert "is 1 older comment" in owner.get(QUEUE).text
    assert "No comments match" in owner.get(f"{QUEUE}?q=zebra").text


def test_links_and_the_form_keep_the_filter(site, channel, owner):
    page = unescape(owner.get(f"{QUEUE}?q=fool&topic=religion&min_score=80&days=30").text)
    assert f'"{QUEUE}?tab=held&q=fool&topic=religion&days=30&min_score=80"' in page
    assert f'"{QUEUE}?tab=review&q=fool&topic=religion&days=30"' in page
    assert '<option value="religion" selected>' in page and 'name="min_score" value="80"' in page


def test_changing_tab_keeps_the_period_and_dates_never_overrule_it_silently(site, channel, owner):
    recent, old = save(site, comment(channel, "new fool"), comment(channel, "old fool", days_old=20))

    def tab(query, name):
        return owner.get(unescape(re.search(f'href="([^"]+)" ?>{name}<', owner.get(QUEUE + query).text)[1]))

    assert listed(tab("", "Abusive")) == listed(tab("?days=7", "All")) == [recent.id]
    assert len(listed(tab("?tab=all&days=0", "To review"))) == 2
    assert "days=0" in tab("", "Held").request.url
    since = old.published_at.date()
    assert len(listed(owner.get(f"{QUEUE}?since={since}"))) == 2
    both = owner.get(f"{QUEUE}?since={since}&days=7")
    assert listed(both) == [recent.id] and "Last 7 days: remove" in both.text


def test_a_thread_is_shown_around_the_comment_with_what_it_answers(site, channel, owner):
    top = comment(channel, "top", 0.1)
    replies = [comment(channel, f"reply {n}", 0.1, author=f"@fan{n}", parent=top) for n in range(1, 101)]
    replies[79].text = "@fan3 you idiot"
    save(site, top, *replies)
    html = owner.get(f"/channels/1/comments/{replies[79].id}/thread").json["html"]
    assert re.findall(r'dir="auto">(.*?)<', html) == [
        "top",
        *(f"reply {n}" for n in [3, *range(70, 80), *range(81, 91)]),
    ]
    assert re.findall(r"(\d+) replies not shown", html) == ["2", "66", "10"]
    assert html.index("@fan3<") < html.index("What it answers") < html.index("reply 3<")


def test_an_imported_file_is_shown_whole_and_offers_only_keep(site, owner):
    collection = add_channel(site, "comments.csv", None)
    old = save(site, comment(collection, "you idiot", author=None, days_old=900))
    page = owner.get(QUEUE)
    assert listed(page) == [old.id] and re.findall(r'data-action="(\w+)"', page.text) == ["keep", "keep"]
    assert owner.post("/channels/1/decisions", data={"action": "hold", "ids": old.id}).status_code == 400
    owner.post("/channels/1/decisions", data={"action": "keep", "ids": old.id})
    assert (listed(owner.get(QUEUE)), listed(owner.get(f"{QUEUE}?tab=decided"))) == ([], [old.id])
    owner.post("/channels/1/decisions/undo", data={"ids": old.id})
    assert listed(owner.get(QUEUE)) == [old.id]


def test_nothing_of_another_channel_shows_through(site, channel, outsider):
    connect(site, channel)
    video = add_video(site, channel, "Secret title")
    hidden = save(site, comment(channel, "secret idiot", video=video, author="@secret"))
    for path in [
        f"review?tab=all&video={video.id}",
        "review?tab=all&q=idiot",
        f"comments/states?ids={hidden.id}",
        f"comments/{hidden.id}/thread",
        f"evidence?ids={hidden.id}",
        f"evidence?groups={hidden.id}",
        f"videos/{video.id}",
        "author?author_id=UCsecret",
        "overview",
        "overview/rankings",
    ]:
        page = outsider.get(f"/channels/2/{path}").text
        assert "secret" not in page.lower() and "data-action" not in page, path


BAD_FILTERS = [
    *("first_at=noon", "last_at=9999-12-31T23:59:59Z"),
    *(
        "topic=sport",
        "sort=x",
        "sort=likes&after=1",
        "tab=x",
        "video=abc",
        "video=99999999999999999999",
        "days=-1",
        "days=9999999",
    ),
    *("since=yesterday", "until=9999-12-31", "since=2026-02-02&until=2026-02-01", "min_score=nan"),
    *("min_score=90&max_score=10", "copies=9223372036854775808", "q=" + "a" * 201, "after=x"),
    *("after=1_99999999999999999999", "tab=all&after=0001-01-01T00:00:00%2B14:00_1"),
]
ODD_FILTERS = [
    'q="',
    "q=%00",
    "q=a%00b",
    "q=AND+OR+NOT+*+(+tags:c2",
    "q=%25_'%5C",
    "author=%00'",
    "thread=%00",
    "q=you&language=%00'+)",
    "q=you&sort=likes",
    "q=+",
]


def test_a_bad_filter_is_explained_and_an_odd_one_is_answered(any_app):
    save(any_app, comment(add_channel(any_app), "you idiot"))
    owner = client_of(any_app)
    for query in BAD_FILTERS:
        response = owner.get(f"{QUEUE}?{query}")
        assert response.status_code == 400 and re.search("is not valid|is broken", response.text), query
    for query in ODD_FILTERS:
        assert owner.get(f"{QUEUE}?{query}").status_code == 200, query
