"""Every route, as the owner, a moderator, an outsider and a stranger."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from flask import url_for

from replyguard_dashboard import demo_sign_in_path
from replyguard_server.accounts.members import invite
from replyguard_server.database import db
from tests.dashboard.comments import add_video, comment, connect, save
from tests.dashboard.people import client_of

PUBLIC = """
    health.web_health health.worker_health shared.static review.static
    api.v1.score api.v1.status api.v1.openapi api.perspective.analyze api.perspective.suggest_score
    api.perspective.batch api.perspective.discovery
    transfer.static rules.static overview.static evidence.static viewers.static home.privacy plotly.script
    viewers.index viewers.download accounts.setup accounts.demo accounts.sign_in members.join
"""
SIGNED_IN = "home.index accounts.sign_out accounts.change_password"
OWNER = """
    channels.start channels.key channels.test_key channels.add_channel connection.oauth_client
    connection.connect_new connection.oauth_callback transfer.upload viewers.links viewers.revoke
"""
CHANNEL_MEMBER = """
    review.queue review.comments review.states review.thread decisions.preview decisions.decide
    decisions.undo overview.index overview.video authors.author evidence.report status.index status.scan_now
    status.send_now status.retry audit.index audit.entry audit.restored_rejections audit.settle_restored
    review.live overview.rankings
"""
CHANNEL_OWNER = """
    members.add_back members.delete_account rules.presets status.read_again
    members.index members.change_rights members.remove members.withdraw authors.change_standing rules.index
    rules.unlist_author learning.index learning.change status.watch status.dismiss alerts.index
    alerts.choose_alerts alerts.remove_address alerts.test_alerts transfer.export connection.index
    connection.connect_channel connection.test_connection connection.remove status.hide_warnings
"""
# What the stranger, the outsider, the moderator and the owner get, in that order.
EXPECTED = {
    endpoint: answers
    for endpoints, answers in [
        (PUBLIC, ["let in", "let in", "let in", "let in"]),
        (SIGNED_IN, ["sign in", "let in", "let in", "let in"]),
        (OWNER, ["sign in", 403, 403, "let in"]),
        (CHANNEL_MEMBER, ["sign in", 404, "let in", "let in"]),
        (CHANNEL_OWNER, ["sign in", 404, 403, "let in"]),
    ]
    for endpoint in endpoints.split()
}


@pytest.fixture
def app(make_app, standin):
    return make_app(demo=True)


def requests_to(app, channel):
    """An endpoint, method and address for each route, naming things that exist."""
    with app.test_request_context():
        values = {"channel_id": channel.id, "browser": "chrome", "account_id": 2}
        queries = {
            "accounts.demo": demo_sign_in_path().removeprefix("/demo"),
            "members.join": f"?token={invite(channel, can_reject=False)}",
        }
        db.session.commit()
        for rule in app.url_map.iter_rules():
            if rule.endpoint.endswith(".static"):
                folder = Path(app.blueprints[rule.endpoint.split(".")[0]].static_folder)
                values["filename"] = next(folder.glob("*.*")).name
            address = url_for(rule.endpoint, **{name: values.get(name, 1) for name in rule.arguments})
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield rule.endpoint, method, address + queries.get(rule.endpoint, "?author_id=UCtroll")


def answer(response):
    # Signing out, and the used-up setup link, also lead to the sign-in page, but change the session.
    if urlsplit(response.location or "").path == "/sign-in" and not response.headers.get("Set-Cookie"):
        return "sign in"
    return response.status_code if response.status_code in (401, 403, 404, 500) else "let in"


def test_every_route_is_known_to_this_test(app):
    assert set(app.view_functions) == set(EXPECTED)


def test_each_route_lets_in_only_those_it_should(site, owner, channel, moderator, outsider):
    connect(site, channel)
    save(site, comment(channel, "you idiot", video=add_video(site, channel)))
    owner.post(f"/channels/{channel.id}/decisions", data={"action": "keep", "ids": "1"})
    owner.post("/viewers/links", data={"name": "Friends"})
    wrong = {}
    # What changes who is a member comes last.
    ending = {"members.remove": 1, "members.join": 2}
    routes = sorted(requests_to(site, channel), key=lambda route: ending.get(route[0], 0))
    for endpoint, method, address in routes:
        people = [site.test_client(), *(client_of(site, name) for name in ("Otto", "Mo", "Olive"))]
        answers = [answer(client.open(address, method=method)) for client in people]
        if answers != EXPECTED[endpoint]:
            wrong[method, address] = answers
    assert wrong == {}


def test_every_form_needs_its_csrf_token(site, owner, channel):
    site.config["WTF_CSRF_ENABLED"] = True
    posts = [
        address
        for endpoint, method, address in requests_to(site, channel)
        if method != "GET" and not endpoint.startswith("api.")
    ]
    answers = {address: owner.post(address) for address in posts}
    assert len(answers) > 30
    assert [address for address, response in answers.items() if "had expired" not in response.text] == []
