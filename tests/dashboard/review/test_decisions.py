import re

import pytest

from replyguard_server.tables.comments import Action
from tests.dashboard.comments import actions_on, comment, connect, edit, save, tipped

DECISIONS = "/channels/1/decisions"
FROM_SCRIPT = {"Accept": "application/json"}


@pytest.fixture
def connected(site, channel):
    connect(site, channel)
    return channel


def ids_of(*comments):
    return " ".join(str(comment.id) for comment in comments)


def preview(client, query="", **form):
    answer = client.post(f"{DECISIONS}/preview{query}", data=form).json
    return answer["ids"], " ".join(re.sub("<.*?>", "", answer["html"], flags=re.S).split())


def test_a_decision_is_shown_as_pending_and_can_be_undone(site, connected, owner):
    insult = save(site, comment(connected, "you idiot"))
    batch = owner.post(DECISIONS, data={"action": "hold", "ids": insult.id}).json["batch"]
    states = owner.get(f"/channels/1/comments/states?tab=review&ids={insult.id}").json
    assert states["count"] == "0 comments"
    assert "Hold pending" in states["controls"]["1"] and "by Olive" in states["controls"]["1"]
    owner.post(f"{DECISIONS}/undo", data={"batch": batch})
    assert actions_on(site, insult) == [None]
    assert owner.post(f"{DECISIONS}/undo", data={"batch": batch}).status_code == 400


def test_a_rejection_needs_a_confirmation_that_says_what_goes_with_it(site, connected, owner):
    top = tipped(connected, "borderline", author="@one")
    chosen_reply = comment(connected, "you idiot", parent=top, author="@two")
    save(site, top, chosen_reply, *(comment(connected, "be nice", 0.1, parent=top) for _ in range(3)))
    form = {"action": "ban", "ids": ids_of(top, chosen_reply)}
    assert owner.post(DECISIONS, data=form).status_code == 400

    _, words = preview(owner, **form)
    for expected in ["ban 2 authors", "This is final", "3 replies", "one minute", "evidence report"]:
        assert expected in words
    assert "1 comment here was not found abusive" in words
    assert actions_on(site, top, chosen_reply) == [None, None]
    owner.post(DECISIONS, data=form | {"confirmed": "yes"})
    assert actions_on(site, top, chosen_reply) == [Action.BAN, Action.BAN]


def test_a_group_stands_for_the_copies_within_the_filter(site, connected, owner):
    comments = save(
        site,
        comment(connected, "spam, fool"),
        comment(connected, "SPAM, fool"),
        comment(connected, "spam, fool", days_old=30),
        comment(connected, "another fool"),
    )
    answer = owner.post(f"{DECISIONS}?tab=review&days=7", data={"action": "hold", "groups": "1"}).json
    assert sorted(answer["copies"]["1"]) == [1, 2]
    assert actions_on(site, *comments) == [Action.HOLD, Action.HOLD, None, None]


def test_all_that_match_reaches_past_the_page_but_not_to_later_arrivals(site, connected, owner):
    matching = save(site, *(comment(connected, f"zebra {number}") for number in range(60)))
    other = save(site, comment(connected, "you idiot"))
    ids, words = preview(owner, "?tab=review&q=zebra", action="reject", all="yes")
    assert "Reject 60 comments?" in words
    late = save(site, comment(connected, "zebra, late"))
    owner.post(f"{DECISIONS}?tab=review&q=zebra", data={"action": "reject", "ids": ids, "confirmed": "yes"})
    assert actions_on(site, *matching, other, late) == [Action.REJECT] * 60 + [None, None]


def test_holding_all_of_an_author_leaves_a_rejection_standing(site, connected, owner):
    save(site, comment(connected, "a", action=Action.REJECT), comment(connected, "b", 0.1))
    assert preview(owner, "?author=UCtroll", action="hold", all="yes")[0] == [2]


def test_without_a_connection_comments_can_only_be_kept(site, channel, owner):
    insult = save(site, comment(channel, "you idiot"))
    assert set(re.findall(r'data-action="(\w+)"', owner.get("/channels/1/review").text)) == {"keep"}
    refusal = owner.post(DECISIONS, data={"action": "hold", "ids": insult.id}, headers=FROM_SCRIPT)
    assert "read-only" in refusal.json["error"]
    owner.post(DECISIONS, data={"action": "keep", "ids": insult.id})
    assert actions_on(site, insult) == [Action.KEEP]


def test_another_channels_comments_cannot_be_decided_or_undone(site, connected, owner, outsider):
    held, waiting = save(site, comment(connected, "you idiot"), comment(connected, "you fool"))
    batch = owner.post(DECISIONS, data={"action": "hold", "ids": held.id}).json["batch"]
    outsider.post("/channels/2/decisions", data={"action": "keep", "ids": waiting.id, "groups": waiting.id})
    for form in [{"batch": batch}, {"ids": held.id}]:
        outsider.post("/channels/2/decisions/undo", data=form)
    assert actions_on(site, held, waiting) == [Action.HOLD, None]


def test_a_damaged_request_is_refused(connected, owner):
    for form in [
        {"action": "burn"},
        {"ids": "1 x"},
        {"ids": "-1"},
        {"texts": "x"},
        {"ids": "9" * 30},
        {"ids": "1 " * 20_001},
    ]:
        response = owner.post(DECISIONS, data={"action": "keep", "ids": "1"} | form, headers=FROM_SCRIPT)
        assert (response.status_code, bool(response.json["error"])) == (400, True)


def test_a_group_stands_for_no_more_copies_than_its_card_counted(site, connected, owner):
    copies = save(site, *(comment(connected, "spam, fool") for _ in range(3)))
    owner.post(f"{DECISIONS}?tab=review", data={"action": "hold", "groups": "2", "sizes": "2"})
    assert actions_on(site, *copies) == [Action.HOLD, Action.HOLD, None]


def test_an_edit_during_the_confirmation_stops_the_whole_decision(site, connected, owner):
    comments = save(site, comment(connected, "you idiot"), comment(connected, "you fool"))
    asked = owner.post(f"{DECISIONS}/preview?tab=review", data={"action": "keep", "all": "yes"}).json
    edit(site, comments[1], "<b>I will find you")
    refusal = owner.post(DECISIONS, data={"action": "keep", "ids": asked["ids"], "texts": asked["texts"]})
    assert (refusal.status_code, actions_on(site, *comments)) == (409, [None, None])
    assert "&lt;b&gt;I will find you" in refusal.json["html"] and "you idiot" not in refusal.json["html"]


def test_the_confirmation_and_the_answer_give_the_time_that_the_quota_takes(site, connected, owner):
    site.config["SETTINGS"] = site.config["SETTINGS"].model_copy(update={"youtube_daily_quota": 200})
    save(site, *(comment(connected, "spam, fool") for _ in range(300)))
    ids, words = preview(owner, action="hold", all="yes")
    message = owner.post(DECISIONS, data={"action": "hold", "ids": ids}).json["message"]
    for text in (words, message):
        assert re.search(r"daily quota makes this take about \d+ hours", text)
