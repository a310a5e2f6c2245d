import json
import re

import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from replyguard_detector import Detector
from replyguard_detector.attributes import ATTRIBUTES
from replyguard_detector.errors import ReplyguardError
from replyguard_server.api import limits, tokens
from replyguard_server.settings import load_settings
from tests.support.processes import free_port

ANALYZE = "/v1alpha1/comments:analyze"
INSULT = "Shut up you stupid ugly idiot"
KIND = "Thank you, this was a lovely video"
POLISH = "Ten chleb wygląda przepysznie, bardzo dziękuję za podzielenie się przepisem"


def body(text=INSULT, *attributes, **others):
    requested = {name: {} for name in attributes or ["TOXICITY"]}
    return {"comment": {"text": text}, "requestedAttributes": requested, **others}


def summary(answer):
    return {name: scores["summaryScore"]["value"] for name, scores in answer["attributeScores"].items()}


def spans(answer):
    scores = answer["attributeScores"]["TOXICITY"]["spanScores"]
    return [(span["begin"], span["end"], span["score"]["value"] > 0.5) for span in scores]


def problem(answer):
    error = answer.json["error"]
    assert error["code"] == answer.status_code
    return error["code"], error["status"], *(d.get("errorType", d.get("reason")) for d in error["details"])


@pytest.fixture
def analyze(app):
    return lambda *arguments, **others: app.test_client().post(ANALYZE, json=body(*arguments, **others))


def test_googles_client_needs_only_a_new_address_and_key_and_neither_key_nor_text_is_logged(
    app, serve, cleanup
):
    with app.app_context():
        key = tokens.issue_token("Forum")
    port = free_port()
    server = serve("web", port=port, public_url=f"http://127.0.0.1:{port}")

    def connect(key):
        address = f"{server.url}/$discovery/rest?version=v1alpha1"
        client = discovery.build("commentanalyzer", "v1alpha1", developerKey=key, discoveryServiceUrl=address)
        return cleanup.enter_context(client)

    def analyze(key, request):
        return connect(key).comments().analyze(body=request).execute()

    def refusal(key, request):
        with pytest.raises(HttpError) as caught:
            analyze(key, request)
        return caught.value

    answer = analyze(key, body(clientToken="c1", doNotStore="true"))
    score = {"value": summary(answer)["TOXICITY"], "type": "PROBABILITY"}
    scores = {"summaryScore": score, "spanScores": [{"begin": 0, "end": len(INSULT), "score": score}]}
    assert score["value"] > 0.8
    assert answer == {
        "attributeScores": {"TOXICITY": scores},
        "languages": ["en"],
        "detectedLanguages": ["en"],
        "clientToken": "c1",
    }
    assert refusal(key, body("")).error_details[0]["errorType"] == "COMMENT_EMPTY"
    assert refusal(f"{key}x", body()).error_details[0]["reason"] == "API_KEY_INVALID"
    assert refusal(None, body()).status_code == 403
    with pytest.raises(HttpError, match="stores nothing"):
        connect(key).comments().suggestscore(body=body()).execute()

    answers = {}
    batch = connect(key).new_batch_http_request(
        lambda name, answer, error: answers.update({name: error.status_code if error else summary(answer)})
    )
    calls = {"long name " * 12: (key, INSULT), "empty": (key, ""), "no key": (None, INSULT)}
    for name, (own_key, text) in calls.items():
        batch.add(connect(own_key).comments().analyze(body=body(text)), request_id=name)
    batch.execute()
    assert answers == dict(zip(calls, [summary(answer), 400, 403], strict=True))
    assert key not in server.output
    assert INSULT not in server.output


def test_attributes_are_the_verdicts_scores_and_toxicity_also_counts_swearing(analyze):
    swearing = "Holy shit, this song is fucking amazing"
    verdict, unaimed = Detector().score([INSULT, swearing])

    scores = summary(analyze(INSULT, *ATTRIBUTES, "THREAT_EXPERIMENTAL").json)

    copies = {name: scores[name.upper().replace("SEXUAL", "SEXUALLY_EXPLICIT")] for name in verdict.scores}
    assert copies == verdict.scores
    assert scores["THREAT_EXPERIMENTAL"] == scores["THREAT"]
    assert not unaimed.abusive
    expected = {
        KIND: [False, False],
        swearing: [True, False],
        INSULT: [True, False],
        "Fuck you, you worthless piece of shit": [True, True],
    }
    names = ["TOXICITY", "SEVERE_TOXICITY"]
    found = {text: summary(analyze(text, *names).json) for text in expected}
    assert {text: [found[text][name] > 0.5 for name in names] for text in expected} == expected


def test_spans_are_sentences_in_utf16_units_and_a_threshold_leaves_scores_out(analyze):
    first = f"😀 {KIND}. "
    text, middle = f"{first}{INSULT}!\n", len(first) + 1
    end = len(text) + 1

    assert spans(analyze(text, spanAnnotations=True).json) == [(0, middle, False), (middle, end, True)]

    thresholds = {name: {"scoreThreshold": 0.5} for name in ("TOXICITY", "SPAM")}
    answer = analyze(text, spanAnnotations=True, requestedAttributes=thresholds).json
    assert (list(summary(answer)), spans(answer)) == (["TOXICITY"], [(middle, end, True)])

    many = spans(analyze("Ok. " * 1200, spanAnnotations=True).json)
    assert len(many) <= limits.MAX_COMMENTS
    assert (many[0][0], many[-1][1]) == (0, 4800)


def test_a_language_that_is_not_read_never_gets_a_low_score(analyze):
    def unsupported(text, **others):
        answer = analyze(text, **others)
        assert problem(answer) == (400, "INVALID_ARGUMENT", "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE")
        return answer.json["error"]["details"][0]["languageNotSupportedByAttributeError"]

    detected = {"attribute": "TOXICITY", "detectedLanguages": ["pl"]}
    assert unsupported(POLISH) == unsupported(POLISH, languages=["en"]) == detected
    assert unsupported("ok", languages=["ja"]) == {"attribute": "TOXICITY", "requestedLanguages": ["ja"]}
    assert analyze(POLISH, dropUnsupportedAttributes=True).json["attributeScores"] == {}
    assert analyze(languages=["ja", "en-GB"]).json["languages"] == ["ja", "en-GB"]


def test_loose_requests_are_answered_and_wrong_ones_get_perspectives_errors(app):
    client = app.test_client()
    loose = {
        "comment": {"text": "half an emoji \ud83d", "type": None},
        "requested_attributes": {"TOXICITY": None},
        "languages": "en",
        "context": {"entries": [{"text": INSULT}]},
        "sessionId": "s",
    }
    assert summary(client.post(ANALYZE, json=loose).json)["TOXICITY"] < 0.5

    wrong = [
        ({}, "COMMENT_EMPTY", "non-empty"),
        (body("é" * 10_241), "COMMENT_TOO_LONG", "Value (20482) exceeded limit (20480)"),
        (body(requestedAttributes={}), "NO_REQUESTED_ATTRIBUTES", "Missing"),
        (body(KIND, "FLIRTATION"), "INVALID_REQUEST", "Unknown requested attribute: FLIRTATION"),
        (body(KIND, "\ud83d"), "INVALID_REQUEST", "Unknown requested attribute"),
        (body(comment={"text": KIND, "type": "HTML"}), "INVALID_REQUEST", "comment.type"),
        (body(requestedAttributes={"SPAM": {"scoreType": "RAW"}}), "INVALID_REQUEST", "SPAM.scoreType"),
        ([KIND], "INVALID_REQUEST", "should be an object"),
        (body(context="x" * limits.MAX_BODY_BYTES), "INVALID_REQUEST", "over 4,194,304 bytes"),
    ]
    for request, error_type, cause in wrong:
        answer = client.post(ANALYZE, data=json.dumps(request))
        assert problem(answer) == (400, "INVALID_ARGUMENT", error_type)
        assert cause in answer.json["error"]["message"]
        assert KIND not in answer.text
    assert problem(client.get(ANALYZE)) == (405, "UNIMPLEMENTED")
    assert problem(client.post("/v1alpha1/comments:suggestscore")) == (501, "UNIMPLEMENTED")
    assert problem(client.get("/$discovery/rest?version=v2")) == (404, "NOT_FOUND")


def test_a_model_without_scores_gives_toxicity_alone(make_app):
    client = make_app(model="paper").test_client()

    assert summary(client.post(ANALYZE, json=body()).json)["TOXICITY"] > 0.5
    assert "does not give THREAT" in client.post(ANALYZE, json=body(KIND, "THREAT")).json["error"]["message"]


def test_a_key_may_come_in_a_header_and_both_formats_share_one_allowance(make_app):
    app = make_app(public_url="https://replyguard.example", api_requests_per_minute=3)
    client = app.test_client()
    with app.app_context():
        key = tokens.issue_token("Forum")

    for headers in ({"X-Goog-Api-Key": key}, {"Authorization": f"Bearer {key}"}):
        assert client.post(ANALYZE, json=body(), headers=headers).status_code == 200
    assert client.get(f"/api/v1/status?key={key}").status_code == 401
    refused = client.post(f"{ANALYZE}?key={key}", json=body())

    assert problem(refused) == (429, "RESOURCE_EXHAUSTED", "RATE_LIMIT_EXCEEDED")
    assert refused.retry_after


def test_each_call_of_a_batch_counts_against_the_limit_and_reaches_nothing_else(make_app):
    client = make_app(
        public_url="https://replyguard.example", open_api=True, api_requests_per_minute=6
    ).test_client()

    def batch(*paths, end="--b--"):
        parts = [f"--b\r\n\r\nPOST {path}\r\n\r\n{json.dumps(body())}\r\n" for path in paths]
        return client.post(
            "/v1alpha1/batch", data="".join(parts) + end, content_type="multipart/mixed; boundary=b"
        )

    for refused in (batch(ANALYZE, "/sign-in"), batch(ANALYZE, end=""), batch()):
        assert problem(refused) == (400, "INVALID_ARGUMENT", "INVALID_REQUEST")
    assert re.findall(r"HTTP/1.1 (\d+)", batch(*[ANALYZE] * 3).text) == ["200", "200", "429"]


def test_a_named_web_origin_may_use_the_api_and_nothing_else(make_app, monkeypatch):
    forum = "https://forum.example"
    monkeypatch.setenv("REPLYGUARD_API_ORIGINS", "http://localhost:3000, https://Forum.example:443/")
    client = make_app(public_url="https://replyguard.example").test_client()

    def seen_by(origin, method, path):
        answer = client.open(path, method=method, headers={"Origin": origin})
        return answer.status_code, answer.access_control_allow_origin

    for path, without_key in {ANALYZE: 403, "/api/v1/score": 401}.items():
        assert seen_by(forum, "OPTIONS", path) == (200, forum)
        assert seen_by(forum, "POST", path) == (without_key, forum)
        for other in (f"{forum}.evil.example", "http://forum.example", "null"):
            assert seen_by(other, "OPTIONS", path) == (403, None)
    assert seen_by(forum, "GET", "/sign-in")[1] is None
    for wrong in ("*", "https://*.example", f"{forum}/page", "forum.example"):
        with pytest.raises(ReplyguardError, match="REPLYGUARD_API_ORIGINS is not valid"):
            load_settings(api_origins=wrong)
