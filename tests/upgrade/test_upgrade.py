"""What release 0.1.0 stored opens whole and keeps working. Every migration must pass this."""

import re

from tests.upgrade.installation import Browser, Worker

CARDS = {
    "Ugkept": ["Kept", "by Olive"],
    "Ugheld": ["Held", "by Olive"],
    "Ugheld-by-rule": ["Held", "by Rule: blocked word"],
    "Ugrejected": ["Rejected", "by Mo"],
    "Ugbanned": ["Rejected, author banned"],
    "Ugerased": ["Rejected", "The text has been erased"],
    "Ugfailed": ["Hold failed", "cannot moderate a comment this old"],
    "Ugdismissed": ["Hold failed"],
    "Ugpending-hold": ["Hold pending"],
    "Ugpending-publish": ["Keep pending"],
    "Ugdeleted": ["Deleted from YouTube"],
    "Ugjapanese": ["Not checked"],
    "Ugthreat": ["Threat"],
}
PAGES = {
    "/channels/1/review": ["Kettle and Crumb", "@threat", "1 decision did not take effect"],
    "/channels/1/overview": ["Sourdough, slowly", "@target"],
    "/channels/1/videos/1": ["Sourdough, slowly"],
    "/channels/1/evidence": ["You are a worthless fucking idiot", "take your teapot"],
    "/channels/1/status": ["Only a moron would knead"],
    "/channels/1/audit": ["Connected the channel with Google", "Added 2 blocked words", "Undo the decision"],
    "/channels/1/rules": ["margarine\nhot sauce", "Olive consented", "@otter", "@deleted"],
    "/channels/1/learning": ["Learning"],
    "/channels/1/alerts": ["JSON"],
    "/channels/1/moderators": ["Mo", "Nia", "Open invitation"],
    "/channels/2/review?tab=all": ["podcast", "The lighthouse episode"],
    "/viewers/links": ["Newsletter readers"],
}


def test_the_stored_data_opens_whole_and_keeps_working(app, facts, youtube, alerts, clock, source):
    owner, worker = Browser(app).sign_in("Olive"), Worker(app, clock)
    check_comments(owner, facts)
    check_pages(owner)
    check_search(owner)
    check_accounts(app, facts)
    check_connect_links(app, facts)
    check_secrets(owner, alerts)
    check_pending_decisions(owner, worker, youtube, source)
    check_scanning(owner, worker, youtube, alerts, facts)
    assert app.test_client().get("/healthz/worker").json["worker"] == "working"


def check_comments(owner, facts):
    for channel, stored in facts["exports"].items():
        exported = owner.exported(channel)
        assert exported.keys() == stored.keys()
        # Later releases may add columns.
        assert {id: {key: exported[id][key] for key in row} for id, row in stored.items()} == stored
    for comment, phrases in CARDS.items():
        assert missing(phrases, owner.card(comment)) == [], comment


def check_pages(owner):
    for path, phrases in PAGES.items():
        assert missing(phrases, owner.get(path)) == [], path
    rules = ticked(owner.get("/channels/1/rules"))
    assert [rules[topic] for topic in ("politics", "religion", "other")] == ["high", "low", "medium"]
    assert ticked(owner.get("/channels/1/alerts")).keys() == {"threat", "pile_on", "quote_text"}


def check_search(owner):
    assert list(owner.exported(1, q="brûlée")) == ["Ugaccents"]
    assert list(owner.exported(1, q="teapot", tab="decided")) == ["Ugrejected"]
    assert list(owner.exported(1, q="kill", kind="threat")) == ["Ugthreat"]
    assert list(owner.exported(1, q="stupid", topic="politics")) == ["Ugpolitics"]
    assert list(owner.exported(2, q="lighthouse")) == ["a"]
    assert owner.exported(1, q="marmalade") == {}


def check_accounts(app, facts):
    returning = Browser(app)
    returning.client.set_cookie("replyguard", facts["cookie"])
    assert "Olive" in returning.get("/account")

    invited = Browser(app)
    invited.create_account(facts["invitation"], "Pat")
    assert "Kettle and Crumb" in invited.get("/")

    for name, may_reject in [("Mo", True), ("Nia", False)]:
        moderator = Browser(app).sign_in(name)
        assert ('data-action="reject"' in moderator.card("Ugthreat")) == may_reject
        assert moderator.client.get("/channels/3/review").status_code == 404


def check_connect_links(app, facts):
    def score(token):
        # As through a proxy, since direct use on loopback needs no token.
        headers = {"Authorization": f"Bearer {token}", "Via": "1.1 proxy"}
        body = {"comments": [{"text": "You are a stupid fucking idiot"}]}
        return app.test_client().post("/api/v1/score", json=body, headers=headers)

    assert score(facts["token"]).json["results"][0]["abusive"]
    assert score(facts["revoked_token"]).status_code == 401


def check_secrets(owner, alerts):
    assert "YouTube accepts the key" in owner.post("/start/key/test")
    assert "The connection works" in owner.post("/channels/1/connection/test")
    assert "client_id=1234567890-standin" in owner.client.post("/channels/1/connect").location
    owner.post("/channels/1/alerts/test")
    assert "This is a test" in alerts.pop()


def check_pending_decisions(owner, worker, youtube, source):
    def sent():
        return sorted((id, status) for status, ids in youtube.moderation.accepted for id in ids)

    worker.run(minutes=5)
    reversible = [("Ugpending-hold", "heldForReview"), ("Ugpending-publish", "published")]
    final = [("Ugpending-ban", "rejected"), ("Ugpending-reject", "rejected")]
    # A backup's rejections may have been undone since it was made.
    if source == "backup":
        owner.post("/channels/1/status/send")
        worker.run(minutes=1)
        assert (sent(), list(youtube.banned)) == (reversible, [])
        assert "Ban needs confirming" in owner.card("Ugpending-ban")
        assert "/channels/1/audit/restored" in owner.get("/channels/1/review")
        assert "@pending-ban" in owner.get("/channels/1/audit/restored")
        assert "Confirmed 2 rejections" in owner.post("/channels/1/audit/restored", confirm="")
        worker.run(minutes=4)
    assert sent() == sorted(reversible + final)
    assert [author for _, author in youtube.banned] == ["@pending-ban"]


def check_scanning(owner, worker, youtube, alerts, facts):
    assert len(owner.exported(3)) == 9 > len(facts["exports"]["3"])
    assert [alert for alert in alerts if "threat" in alert] == []

    video = next(iter(youtube.videos))
    new = {
        "blocked word": youtube.add_comment(video, "Try it with hot sauce"),
        "blocked author": youtube.add_comment(video, "Nice loaf, that", "@deleted"),
        "trusted": youtube.add_comment(video, "Never margarine", "@otter"),
        "threat": youtube.add_comment(video, "I am going to kill you and your family"),
    }
    worker.run(minutes=12)
    held = [name for name, id in new.items() if youtube.status(id) == "heldForReview"]
    assert held == ["blocked word", "blocked author"]
    assert owner.exported(1).keys() == {*facts["exports"]["1"], *new.values()}
    assert list(owner.exported(1, q="family", kind="threat")) == [new["threat"]]
    assert any("kill you and your family" in alert for alert in alerts)


def missing(phrases, page):
    return [phrase for phrase in phrases if phrase not in page]


def ticked(page):
    """The values of the ticked boxes and radio buttons, by name."""
    inputs = [tag for tag in re.findall(r"<input[^>]*>", page) if re.search(r"\schecked\b", tag)]
    return {re.search(r'name="(\w+)"', tag)[1]: re.search(r'value="(\w+)"', tag)[1] for tag in inputs}
