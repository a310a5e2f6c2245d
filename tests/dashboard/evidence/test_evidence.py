import re
from datetime import UTC, datetime
from html import unescape

from replyguard_server.clock import now
from replyguard_server.review.evidence import PART_SIZE
from replyguard_server.tables.comments import Action, EarlierText, Flag
from tests.dashboard.comments import add_channel, add_video, comment, connect, save, tipped
from tests.dashboard.people import client_of

REPORT = "/channels/1/evidence"


def texts_in(response):
    return re.findall(r'class="words".*?>(.*?)<', response.text)


def test_a_report_has_text_times_and_links_and_only_real_abuse(any_app):
    any_app.config["WTF_CSRF_ENABLED"] = False
    channel = add_channel(any_app)
    video, posted = add_video(any_app, channel), datetime(2025, 3, 4, 5, 6, 7, tzinfo=UTC)
    comments = save(
        any_app,
        comment(channel, "missed but rejected", 0.2, action=Action.REJECT),
        comment(channel, "you idiot", video=video, published_at=posted),
        tipped(channel, "tipped by replies"),
        comment(channel, "kept banter", action=Action.KEEP),
        comment(channel, "kind words", 0.1),
    )
    owner = client_of(any_app)
    by_author = owner.get(f"{REPORT}?author=UCtroll")
    by_choice = owner.post(REPORT, data={"ids": [comment.id for comment in comments]})
    assert texts_in(by_author) == texts_in(by_choice) == ["you idiot", "missed but rejected"]
    assert "3 chosen comments are left out" in by_choice.text
    link = f"watch?v={video.youtube_id}&amp;lc={comments[1].youtube_id}"
    for expected in ["2025-03-04 05:06:07 UTC", link, "youtube.com/channel/UCtroll", "Why bread rises"]:
        assert expected in by_author.text


def test_abuse_that_was_edited_away_stays_in_the_report(site, channel, owner):
    edited = save(site, comment(channel, "lovely video", 0.01))
    versions = [("I will find you", Flag.ABUSIVE), ("a typo", Flag.CLEAN)]
    times = {"replaced_at": now(), "refreshed_at": now()}
    save(site, *(EarlierText(comment_id=edited.id, text=text, flag=flag, **times) for text, flag in versions))
    assert texts_in(owner.get(f"{REPORT}?author=UCtroll")) == ["I will find you", "lovely video"]


def test_a_long_report_comes_in_parts_that_miss_nothing(site, channel, owner):
    comments = save(site, *(comment(channel, f"idiot {number}") for number in range(PART_SIZE + 5)))
    first, second = owner.get(REPORT), owner.post(REPORT, data={"part": 2, "ids": ""})
    assert "part 1 of 2" in first.text
    assert texts_in(first) + texts_in(second) == [comment.text for comment in comments]


def test_the_report_before_a_rejection_holds_what_the_detector_missed(site, channel, owner):
    connect(site, channel)
    missed, _ = save(site, comment(channel, "sly dig", 0.1), comment(channel, "kind words", 0.1))
    dialog = owner.post("/channels/1/decisions/preview", data={"action": "reject", "ids": missed.id}).json
    address = re.search(r'action="(.*?/evidence.*?)"', dialog["html"])[1]
    report = owner.post(address, data={"ids": missed.id})
    assert texts_in(report) == ["sly dig"] and "Chosen for rejection by Olive" in report.text
    assert owner.get(address).status_code == 400


def test_a_report_says_what_a_person_confirmed_and_can_leave_out_the_rest(site, channel, owner):
    save(site, comment(channel, "rejected", action=Action.REJECT), comment(channel, "unreviewed"))
    page = owner.get(f"{REPORT}?author=UCtroll").text
    heading, rejected, unreviewed = page.split('class="card exhibit"')
    assert "Confirmed by a person: 1 of 2" in heading
    assert ["Not confirmed by a person" in part for part in (rejected, unreviewed)] == [False, True]
    address = unescape(re.search(r'action="(.*?scope=confirmed.*?)"', page)[1])
    assert texts_in(owner.post(address, data={"ids": ""})) == ["rejected"]
