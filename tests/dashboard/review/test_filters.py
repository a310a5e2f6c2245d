"""Filters and search, on both databases."""

import random
import re
from datetime import timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, update

from replyguard_detector.verdict import Kind, Topic
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.tables.comments import Action, Flag, StoredComment, Visibility
from tests.dashboard.comments import add_channel, add_video, comment, listed, save
from tests.dashboard.people import client_of

WORDS = ["you", "idiot", "bread", "the", "zebra"]
TODAY = now().date()
IN_TAB = {
    "all": lambda c: True,
    "review": lambda c: c.flag is Flag.ABUSIVE and not c.action and c.visibility is Visibility.PUBLISHED,
    "held": lambda c: c.action is Action.HOLD or (not c.action and c.visibility is Visibility.HELD),
    "decided": lambda c: c.action,
    "unchecked": lambda c: c.score is None and not c.action,
    "abusive": lambda c: (
        c.action is Action.REJECT or (c.flag is Flag.ABUSIVE and c.action is not Action.KEEP)
    ),
}
MATCHES = {
    "tab": lambda c, tab: IN_TAB[tab](c),
    "q": lambda c, words: set(words.split()) <= set(c.text.split()),
    "topic": lambda c, topic: c.topic == topic,
    "kind": lambda c, kind: kind in c.kinds,
    "language": lambda c, code: c.language == code,
    "sort": lambda c, sort: True,
    "video": lambda c, video: c.video_id == video,
    "author": lambda c, name: name.lower() in (c.author_id.lower(), c.author_name, c.author_name[1:]),
    "since": lambda c, day: c.published_at.date() >= day,
    "until": lambda c, day: c.published_at.date() <= day,
    "min_score": lambda c, percent: c.score is not None and round(c.score * 100) >= percent,
    "max_score": lambda c, percent: c.score is not None and round(c.score * 100) <= percent,
}
VALUES = {
    "tab": st.sampled_from(list(IN_TAB)),
    "q": st.sampled_from([*WORDS, "you idiot"]),
    "topic": st.sampled_from(Topic),
    "kind": st.sampled_from([Kind.INSULT, Kind.THREAT]),
    "language": st.sampled_from(["en", "es"]),
    "video": st.integers(1, 2),
    "author": st.sampled_from(["@ann", "ANN", "UCbob"]),
    "since": st.dates(TODAY - timedelta(days=9), TODAY - timedelta(days=5)),
    "until": st.dates(TODAY - timedelta(days=5), TODAY),
    "sort": st.sampled_from(["worst", "newest", "oldest", "likes"]),
    "min_score": st.sampled_from([0, 30, 50, 60]),
    "max_score": st.sampled_from([60, 90, 100]),
}
# With more than a few at once, hardly any comment would match.
filters = st.lists(st.sampled_from(["q", *VALUES]), max_size=3).flatmap(
    lambda names: st.fixed_dictionaries({name: VALUES[name] for name in ["tab", "sort", *names]})
)


def every_page(client, query):
    ids, after = [], ""
    while after is not None:
        response = client.get("/channels/1/comments", query_string=query | {"after": after})
        ids, after = ids + listed(response), response.json["after"]
    return ids


def test_any_filter_pages_through_exactly_its_comments_in_order(any_app):
    chance, channel, moment = random.Random(0), add_channel(any_app), now().replace(microsecond=0)
    videos = [add_video(any_app, channel) for _ in range(2)]
    comments = save(
        any_app,
        *(
            comment(
                channel,
                " ".join([*chance.sample(WORDS, 3), f"n{number}"]),
                chance.choice([None, 0.1, 0.2996, 0.4951, 0.6, 0.8996, 0.9004, 0.95, 0.95]),
                author=chance.choice(["@ann", "@bob"]),
                video=chance.choice(videos),
                kinds=chance.choice([None, [Kind.THREAT, Kind.INSULT]]),
                language=chance.choice([None, "en", "es"]),
                likes=chance.choice([0, 0, 1, 7]),
                topic=chance.choice(list(Topic)),
                published_at=moment - timedelta(hours=chance.randrange(0, 240, 6)),
                action=chance.choice([None] * 6 + [Action.KEEP, Action.HOLD, Action.REJECT]),
                visibility=chance.choice([Visibility.PUBLISHED] * 5 + [Visibility.HELD]),
            )
            for number in range(160)
        ),
    )
    save(any_app, comment(add_channel(any_app, "Other", "UCother"), " ".join(WORDS), author="@ann"))
    owner = client_of(any_app)

    @settings(max_examples=50, suppress_health_check=list(HealthCheck))
    @given(filters)
    def check(query):
        expected = [c for c in comments if all(MATCHES[name](c, value) for name, value in query.items())]
        sort = "newest" if "q" in query and query["sort"] != "oldest" else query["sort"]
        expected.sort(key=lambda c: (c.published_at, c.id), reverse=sort == "oldest")
        if sort == "likes":
            expected.sort(key=lambda c: c.likes)
        elif (sort, query["tab"]) == ("worst", "review"):
            expected.sort(key=lambda c: (c.priority, c.text_hash))
        elif (sort, query["tab"]) == ("worst", "held"):
            expected.sort(key=lambda c: Kind.THREAT in c.kinds)
        assert every_page(owner, query) == [c.id for c in reversed(expected)]

    check()
    picker = owner.get("/channels/1/review").text.split('name="language"')[1].split("</select>")[0]
    assert re.findall(r'value="(\w+)" >(\w+)', picker) == [("en", "English"), ("es", "Spanish")]


def test_search_finds_words_as_people_write_them(any_app):
    channel = add_channel(any_app)
    texts = [
        "What IDIOTS.you are",
        "idiot🤡",
        "go kill yourself",
        "yourself? kill the lights",
        "Café crème",
        "你是白痴吗",
    ]
    save(any_app, *(comment(channel, text) for text in [*texts, "don't, it's 100% wrong", "ты ДУРАК"]))
    owner = client_of(any_app)
    for words, expected in {
        "idiot": [1, 2],
        "idiot you": [1],
        "kill yourself": [3, 4],
        '"kill yourself"': [3],
        "“kill yourself”": [3],
        "cafe": [5],
        "🤡": [2],
        "白痴": [6],
        "don’t": [7],  # noqa: RUF001
        "%": [7],
        "дурак": [8],
        "idi": [],
        "review": [],
    }.items():
        assert sorted(every_page(owner, {"q": words})) == expected, words


def test_search_follows_edits_decisions_erasure_and_deletion(any_app):
    save(any_app, comment(add_channel(any_app), "first words"))
    owner = client_of(any_app)

    def after(statement, **query):
        with any_app.app_context():
            db.session.execute(statement)
            db.session.commit()
        return every_page(owner, query)

    change = update(StoredComment).values
    assert after(change(text="second words"), q="first") == []
    assert after(change(action=Action.HOLD), q="second", tab="held") == [1]
    assert after(change(action=None, author_name="@renamed"), q="second", tab="review", author="renamed") == [
        1
    ]
    for language, score, percent in [("es", 0.2, 20), ("en", 0.5, 50), ("ja", 1, 100)]:
        narrowed = {"language": language, "min_score": percent, "max_score": percent}
        assert after(change(language=language, score=score), q="second", **narrowed) == [1]
    assert after(change(flag_reason="set_aside"), q="second", tab="set_aside") == [1]
    assert after(change(text=None), q="second") == []
    assert after(change(text="third words"), q="words") == [1]
    assert after(delete(StoredComment), q="words") == []
