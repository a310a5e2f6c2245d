import json
import sqlite3
from contextlib import closing

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from replyguard_detector import Comment, Detector, Sensitivity
from replyguard_server.api import limits, tokens
from replyguard_server.settings import DATABASE_FILE

SCORE = "/api/v1/score"
INSULT = "Shut up you stupid ugly idiot"
KIND = "Thank you, this was a lovely video"


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.mark.parametrize("sensitivity", [None, *Sensitivity])
def test_the_verdicts_are_those_of_the_library(client, sensitivity):
    comments = [
        {"id": "c1", "text": KIND, "author": "@ana", "video_title": "The election debate"},
        {"id": "c2", "text": f"😀 {INSULT}", "parent_id": "c1"},
        {"text": "Ten chleb wygląda przepysznie, bardzo dziękuję za podzielenie się przepisem"},
    ]

    results = client.post(SCORE, json={"comments": comments, "sensitivity": sensitivity}).json["results"]

    verdicts = Detector().score([Comment(**fields) for fields in comments], sensitivity or Sensitivity.MEDIUM)
    assert results == json.loads(json.dumps([verdict.as_dict() for verdict in verdicts]))
    assert [result["abusive"] for result in results] == [False, True, None]


def test_loose_but_valid_input_gets_the_same_answer_as_from_the_command(client, replyguard):
    comments = [
        {"id": 7, "text": INSULT, "likes": {"count": 3}, "author": None},
        {"id": 8, "text": "half an emoji \ud83d and you idiot", "parent_id": 7.0},
        {"id": "", "text": "", "parent_id": "", "video_title": None},
        {"id": "UgxAbcdefghijklmnopqrstu", "text": KIND, "parent_id": "root"},
        {"id": "UgxAbcdefghijklmnopqrstu.reply", "text": f"{INSULT}\0"},
        {"text": 2027},
    ]

    # As curl -d sends it, with no JSON content type.
    answer = client.post(SCORE, data=json.dumps({"comments": comments, "other": 1}))

    printed = replyguard("score", "-", "--format", "jsonl", stdin="\n".join(map(json.dumps, comments))).stdout
    for result, line in zip(answer.json["results"], map(json.loads, printed.splitlines()), strict=True):
        assert result == {key: line[key] for key in result}


def test_no_comments_get_no_results(client):
    assert client.post(SCORE, json={"comments": []}).json == {"results": []}


def test_a_request_at_the_limits_is_answered(client):
    comments = [{"text": "." * limits.MAX_TEXT_CHARACTERS}] + [{"text": "ok"}] * (limits.MAX_COMMENTS - 1)

    assert len(client.post(SCORE, json={"comments": comments}).json["results"]) == limits.MAX_COMMENTS


def body_of(*comments, **others):
    return json.dumps({"comments": comments, **others})


BAD_BODIES = {
    "empty": ("", 400, "not valid JSON"),
    "cut short": ('{"comments": [', 400, "not valid JSON"),
    "not Unicode": (b'{"comments": [{"text": "\xe9"}]}', 400, "UTF-8"),
    "nested without end": ("[" * 100_000, 400, "not valid JSON"),
    "a bare list": ("[]", 422, "body: Input should be an object"),
    "no comments": ("{}", 422, "comments: Field required"),
    "no text": (body_of({"text": KIND}, {"id": "c"}), 422, "comments.1.text: Field required"),
    "text as a list": (body_of({"text": [KIND]}), 422, "comments.0.text"),
    "unknown sensitivity": (body_of(sensitivity="extreme"), 422, "'low', 'medium' or 'high'"),
    "too many comments": (body_of(*[{"text": KIND}] * 501), 422, "at most 500"),
    "too long a text": (body_of({"text": "a" * 20_001}), 422, "at most 20000 characters"),
    "too long a title": (body_of({"text": KIND, "video_title": "a" * 1001}), 422, "at most 1000 characters"),
    "too much text in all": (body_of(*[{"text": "a" * 20_000}] * 13), 422, "the limit is 250,000"),
    "too large a body": (" " * (limits.MAX_BODY_BYTES + 1), 413, "over 4,194,304 bytes"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_request_is_told_its_cause_without_being_quoted(client, case):
    body, status, cause = BAD_BODIES[case]

    answer = client.post(SCORE, data=body, content_type="application/json")

    assert answer.status_code == status
    assert set(answer.json["error"]) == {"code", "message"}
    assert cause in answer.json["error"]["message"]
    assert KIND not in answer.text


def test_a_wrong_path_or_method_gets_the_same_shape_of_error(client):
    wrong_method = client.get(SCORE)

    assert client.get("/api/v2/score").json["error"]["code"] == "not_found"
    assert wrong_method.json["error"]["code"] == "method_not_allowed"
    assert "POST" in wrong_method.allow


def test_a_failure_is_logged_without_the_text_that_caused_it(client, monkeypatch, capfd, caplog):
    def fail(_detector, comments, _sensitivity):
        raise KeyError(comments[0].text)

    monkeypatch.setattr(Detector, "score", fail)

    answer = client.post(SCORE, json={"comments": [{"text": KIND}]})

    log = "".join(capfd.readouterr()) + caplog.text
    assert (answer.status_code, answer.json["error"]["code"]) == (500, "internal_server_error")
    assert "KeyError" in log
    assert KIND not in log + answer.text


def test_it_writes_nothing_and_so_answers_while_a_backfill_holds_the_database(app, client, home):
    with app.app_context():
        headers = {"Authorization": f"Bearer {tokens.issue_token('Fans')}", "Via": "1.1 proxy"}

    with closing(sqlite3.connect(home / DATABASE_FILE)) as backfill:
        backfill.execute("BEGIN IMMEDIATE")
        answer = client.post(SCORE, json={"comments": [{"text": INSULT}]}, headers=headers)

    assert answer.json["results"][0]["abusive"]
    assert not any(INSULT.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_schemathesis_finds_no_answer_outside_the_openapi_document(make_app):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", make_app(open_api=True))
    checks = [
        not_a_server_error,
        status_code_conformance,
        content_type_conformance,
        response_schema_conformance,
    ]
    cases = [schema.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
    statuses = set()

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.one_of(cases))
    def check(case):
        answer = case.call_and_validate(checks=checks)
        statuses.add(answer.status_code)

    check()
    assert {200, 422} <= statuses
