import json

import pytest

from replyguard_detector.files.limits import FileError
from tests.detector.files.reading import notes, records, texts

THREAD = [{"id": "a", "text": "top"}, {"id": "b", "text": "reply", "parent_id": "a"}]
TOP_ID = "UgxAbCdEfGhIjKlMnOp4AaABAg"


def links(content, name="comments.json"):
    return [(record.id, record.text, record.parent_id) for record in records(content, name)]


@pytest.mark.parametrize("name", ["comments.json", "comments.jsonl", "comments.txt", "-"])
@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map(json.dumps, THREAD)),
        "\n".join(json.dumps(comment, indent=2) for comment in THREAD),
        json.dumps(THREAD),
        json.dumps({"comments": THREAD}, indent=2).encode("utf-16"),
        json.dumps([{**THREAD[0], "replies": [{"id": "b", "text": "reply"}]}]),
    ],
    ids=["lines", "indented values", "array", "wrapped", "nested"],
)
def test_every_shape_of_json_gives_the_same_thread(content, name):
    assert links(content, name) == [("a", "top", None), ("b", "reply", "a")]


def test_api_pages_give_threads_with_plain_text():
    top = {"id": "a", "snippet": {"textDisplay": 'it&#39;s <a href="x">1:02</a><br>a &lt;b&gt;'}}
    reply = {"id": "a.b", "snippet": {"textOriginal": "1 < 2 &amp;", "textDisplay": "no", "parentId": "a"}}
    item = {"snippet": {"videoId": "v", "topLevelComment": top}, "replies": {"comments": [reply]}}
    pages = [
        {"kind": "youtube#commentThreadListResponse", "items": [item]},
        {"kind": "youtube#commentListResponse"},
    ]
    assert links(json.dumps(pages)) == [("a", "it's 1:02\na <b>", None), ("a.b", "1 < 2 &amp;", "a")]
    assert {record.video_id for record in records(json.dumps(pages), "-")} == {"v"}


def test_yt_dlp_gives_its_video_to_every_comment():
    comments = [{"id": "a", "text": "top", "parent": "root"}, {"id": "b", "text": "reply", "parent": "a"}]
    top, reply = records(json.dumps({"id": "v", "title": "Bikes", "comments": comments}), "v.info.json")
    assert (top.parent_id, reply.parent_id, reply.video_id, reply.video_title) == (None, "a", "v", "Bikes")


def test_the_comment_downloaders_parent_is_in_the_id():
    lines = [
        {"cid": TOP_ID, "text": "top", "replies": "1"},
        {"cid": f"{TOP_ID}.9x", "text": "re", "channel": "UC1"},
    ]
    top, reply = records("\n".join(map(json.dumps, lines)), "video.json")
    assert (top.parent_id, reply.parent_id, reply.author_id) == (None, TOP_ID, "UC1")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"id": 2, "comment": "a", "comments": []}, ["a"]),
        ({"message": "a", "data": [], "title": "Bikes", "comments": None}, ["a"]),
        ({"body": "a", "title": "Bikes", "replies": 1, "comments": [{"body": "b"}]}, ["a", "b"]),
        ({"text": "a", "replies": {"comments": [{"text": "b", "children": ["c"]}]}}, ["a", "b", "c"]),
        ({"message": "ok", "data": [{"text": "a"}]}, ["a"]),
        ({"comments": [], "items": [{"text": "a"}], "replies": [{"text": "b"}]}, ["a", "b"]),
    ],
)
def test_a_list_beside_a_comment_or_another_list_hides_nothing(value, expected):
    assert texts(json.dumps(value), "a.jsonl") == expected


def test_a_second_key_with_text_is_named():
    assert "from 'text', not 'comment'" in notes('{"text": "", "comment": "a"}', "a.jsonl")


def test_replies_under_an_unknown_key_are_named():
    comment = {"text": "a", "emotes": [{"name": "wave"}], "answers": [{"text": "b"}]}
    assert notes(json.dumps(comment), "a.jsonl").startswith("The texts under 'answers' were skipped.")


def test_half_an_emoji_and_nul_are_kept():
    assert texts(r'{"text": "a\ud83d\u0000"}', "-") == ["a\ud83d\0"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "ok"}\n{"text": "cut\n{"text": "ok"}', "Line 2 is not valid JSON"),
        ('{"text": "cut"\n{"text": "ok"}', "starts on line 1"),
        ('{"text": "ok"}\n{"id": 2}', "Line 2: There is no column or key"),
        ('[{"text": "ok"}, {"text": null}]', "Line 1, comment 2: The comment's text is null"),
        ('{"text": "ok"}\n7', "Line 2 holds 7"),
        ('{"id": "v", "title": "Bikes", "comments": null}', "--write-comments"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_broken_json_is_refused_with_its_line(content, message):
    with pytest.raises(FileError, match=message):
        records(content, "comments.jsonl")
