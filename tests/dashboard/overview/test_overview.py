import json
import re
from datetime import timedelta
from html import unescape
from zoneinfo import ZoneInfo

import pytest

from replyguard_detector.verdict import Kind, Topic
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.pile_ons import search
from replyguard_server.tables.comments import Action, Flag
from tests.dashboard.comments import add_channel, add_video, comment, listed, save, tipped
from tests.dashboard.people import client_of


def bars_in(page):
    return json.loads(re.search(r"data-bars='(.*?)'", page).group(1))


def figures_in(page):
    return dict(re.findall(r'>([\w ]+)(?:</a>)?</p>\s*<p class="figure">(.*?)<', page))


def section(page, title):
    return page.split(f"<h2>{title}</h2>")[1].split("</section>")[0]


def test_each_bar_opens_exactly_the_comments_that_it_counts(any_app):
    channel = add_channel(any_app)
    midnight = now().replace(hour=0, minute=0, second=0, microsecond=0)
    ages = [timedelta(0), timedelta(microseconds=1), *(timedelta(days=days) for days in (1, 6, 7, 40, 500))]
    for topics in (list(Topic), [Topic.POLITICS]):
        save(
            any_app,
            *(comment(channel, "x", published_at=midnight - age, topic=t) for age in ages for t in topics),
        )
    owner = client_of(any_app)
    for days, total in [(7, 16), (90, 24), (0, 28)]:
        page = owner.get(f"/channels/1/overview?days={days}").text
        assert figures_in(page)["Abusive"] == figures_in(page)["Comments"] == str(total)
        for bar in (bar for bar in bars_in(page) if any(bar["counts"].values())):
            assert len(listed(owner.get(bar["url"]))) == sum(bar["counts"].values())
            assert len(listed(owner.get(f"{bar['url']}&topic=politics"))) == bar["counts"]["politics"]


@pytest.mark.parametrize(
    ("cookie", "zone"), [("Pacific/Auckland",) * 2, ("America/Adak",) * 2, ("../x", "UTC")]
)
def test_seven_days_are_the_readers_own_in_the_overview_and_in_the_filter(site, channel, owner, cookie, zone):
    owner.set_cookie("replyguard_zone", cookie)
    start = now().astimezone(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(
        days=6
    )
    first, _, unscored = save(
        site,
        *(comment(channel, "idiot", published_at=at) for at in (start, start - timedelta(seconds=1))),
        comment(channel, "sly", None, topic=None, action=Action.REJECT),
    )
    page = owner.get("/channels/1/overview?days=7").text
    assert figures_in(page)["Abusive"] == "2"
    assert listed(owner.get("/channels/1/review?tab=abusive&days=7")) == [unscored.id, first.id]
    bar = bars_in(page)[0]
    assert (bar["first"], bar["counts"]["other"]) == (str(start.date()), 1)
    assert listed(owner.get(bar["url"])) == [first.id]


def test_a_young_channel_is_charted_by_the_hour_and_an_older_one_has_a_trend(site, channel, owner):
    owner.set_cookie("replyguard_zone", "Asia/Kathmandu")
    ages = [timedelta(minutes=minutes) for minutes in (0, 20, 40, 60, 80, 1500)]
    save(
        site,
        *(comment(channel, "idiot", published_at=now() - age) for age in ages),
        *(
            comment(channel, "buy", 0.1, flag=Flag.SPAM, spam_reason="words", action=act)
            for act in (None, Action.BAN, Action.KEEP)
        ),
    )
    page = owner.get("/channels/1/overview").text
    assert len(bars_in(page)) == 26 and "days before" not in page
    for bar in (bar for bar in bars_in(page) if bar["comments"]):
        assert len(listed(owner.get(bar["url"].replace("abusive", "all")))) == bar["comments"]
    assert (figures_in(page)["Comments"], figures_in(page)["Spam"]) == ("9", "2")

    save(site, *(comment(channel, "words", score, days_old=9) for score in (0.9, 0.1, 0.1, 0.1, None)))
    page = owner.get("/channels/1/overview?days=7").text
    assert len(bars_in(page)) == 7 and re.search(r"Up from 25.0%\s+in the 7 days before", page)
    assert len(bars_in(owner.get("/channels/1/overview?days=90").text)) == 10


def test_a_pile_on_opens_as_many_comments_as_it_says(site, channel, owner):
    video, noon = add_video(site, channel), now().replace(hour=12) - timedelta(days=1)

    def posted(minutes, score=0.9, **columns):
        at = noon + timedelta(minutes=minutes)
        return comment(
            channel, "idiot", score, author=f"@t{minutes}", video=video, published_at=at, **columns
        )

    save(site, *map(posted, [-300, *range(0, 18, 2), 300]), posted(5, 0.1, action=Action.REJECT))
    with site.app_context():
        db.session.add_all(search.search(video))
        db.session.commit()
    entry = section(owner.get("/channels/1/overview").text, "Pile-ons")
    assert "10 comments" in entry
    assert len(listed(owner.get(unescape(re.search('href="(.*?)"', entry)[1])))) == 10


def test_offenders_are_counted_by_their_own_words_or_a_rejection(any_app):
    channel = add_channel(any_app)
    calm, stormy = add_video(any_app, channel, "Calm"), add_video(any_app, channel, "Stormy")
    save(
        any_app,
        *(tipped(channel, "I am Muslim", author="@victim", video=calm) for _ in range(5)),
        *(tipped(channel, "hm", author="@paused", video=calm, action=Action.HOLD) for _ in range(5)),
        *(
            comment(channel, "you daft git", author="@friend", video=calm, action=Action.KEEP)
            for _ in range(5)
        ),
        *(comment(channel, "you idiot", author="@troll", video=stormy) for _ in range(3)),
        *(comment(channel, "sly", 0.1, author="@sly", video=stormy, action=Action.REJECT) for _ in range(2)),
        comment(channel, "I will find you", author="@once", video=calm, kinds=[Kind.THREAT]),
        comment(channel, "hola", None, video=calm),
    )
    owner = client_of(any_app)
    page = owner.get("/channels/1/overview").text
    assert figures_in(page) == {
        "Comments": "22",
        "Abusive": "6",
        "Abuse rate": "28.6%",
        "Threats": "1",
        "Spam": "0",
        "To review": "9",
        "Unchecked": "1",
    }
    rankings = owner.get("/channels/1/overview/rankings").json["html"]
    assert re.findall("<bdi>(.*?)<", section(rankings, "Repeat offenders")) == ["@troll", "@sly"]
    assert re.findall("<bdi>(.*?)<", section(rankings, "Videos with the most abuse")) == ["Stormy", "Calm"]
    assert "community posts, live chat" in page

    under_video = figures_in(owner.get(f"/channels/1/videos/{stormy.id}").text)
    assert (under_video["Abusive"], under_video["Comments"]) == ("5", "5")
    assert figures_in(owner.get("/channels/1/author?author_id=UCvictim").text) == {
        "Comments": "5",
        "Abusive": "0",
    }


def test_a_pile_on_names_its_target_as_attacked_and_opens_the_attacks(site, channel, owner):
    video = add_video(site, channel)
    top = tipped(channel, "I am Muslim", author="@victim", video=video)
    _, *attacks = save(
        site, top, *(comment(channel, "idiot", author=f"@troll{n}", parent=top) for n in range(5))
    )
    with site.app_context():
        db.session.add_all(search.search(video))
        db.session.commit()
    page = owner.get("/channels/1/overview").text
    assert "@victim" in section(page, "People under attack")
    assert "@victim" not in section(
        owner.get("/channels/1/overview/rankings").json["html"], "Repeat offenders"
    )
    link = re.search('href="(.*?)"', section(page, "Pile-ons")).group(1).replace("&amp;", "&")
    assert sorted(listed(owner.get(link))) == [attack.id for attack in attacks]
    assert "5 people attacked" in owner.get(f"/channels/1/videos/{video.id}").text


def test_trusting_an_author_clears_their_comments_from_the_queue(site, channel, owner):
    banter = save(site, comment(channel, "you daft git", author="@a/../friend?"))
    query = {"author_id": banter.author_id}

    def set_standing(standing):
        form = {"standing": standing}
        return owner.post("/channels/1/author/standing", query_string=query, data=form, follow_redirects=True)

    assert "is now trusted" in set_standing("trusted").text
    assert listed(owner.get("/channels/1/review")) == []
    set_standing("")
    assert listed(owner.get("/channels/1/review")) == [banter.id]
    assert "Remove from watchlist" in set_standing("blocked").text
