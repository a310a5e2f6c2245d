import re

import pytest
import time_machine
from playwright.sync_api import expect

from replyguard_server.accounts.members import INVITATION_LIFETIME
from replyguard_server.clock import now
from tests.dashboard.comments import add_channel, comment, connect, save
from tests.dashboard.people import PASSWORD, client_of

MODERATORS = "/channels/1/moderators"


def invitation(owner, **form):
    return re.search(
        r"/join\?token=[\w-]+", owner.post(MODERATORS, data=form, follow_redirects=True).text
    ).group()


def join(client, link, name="Nia"):
    return client.post(link, data={"name": name, "password": PASSWORD, "repeated": PASSWORD, "agreed": "y"})


def sees_channel(client):
    return client.get("/channels/1/review").status_code == 200


def test_an_invitation_admits_one_person_to_one_channel(any_app):
    any_app.config["WTF_CSRF_ENABLED"] = False
    add_channel(any_app)
    add_channel(any_app, "Private", "UCprivate")
    link, first, second = invitation(client_of(any_app)), any_app.test_client(), any_app.test_client()
    assert "Kitchen Science" in second.get(link).text
    assert "That name is taken" in join(first, link, "olive").text
    join(first, link)
    assert join(second, link, "Late").status_code == 410
    assert (sees_channel(first), sees_channel(second)) == (True, False)
    assert first.get("/channels/2/review").status_code == 404
    assert "Private" not in first.get("/channels/1/review").text


def test_an_invitation_expires(site, channel, owner):
    link = invitation(owner)
    with time_machine.travel(now() + INVITATION_LIFETIME * 1.01):
        assert join(site.test_client(), link).status_code == 410


def test_an_invitation_can_be_withdrawn_only_on_its_own_channel(site, channel, owner, outsider):
    link = invitation(owner)
    owner.post("/channels/2/invitations/1/withdraw")
    assert outsider.get(link).status_code == 200
    owner.post("/channels/1/invitations/1/withdraw")
    assert outsider.get(link).status_code == 410


def test_a_moderator_of_another_channel_joins_with_the_same_account(channel, owner, outsider):
    outsider.post(invitation(owner))
    assert sees_channel(outsider) and outsider.get("/channels/2/review").status_code == 200
    assert "Joined as a moderator" in owner.get("/channels/1/audit").text


def test_the_owner_trying_the_link_does_not_use_it_up(site, channel, owner):
    link = invitation(owner)
    assert "You own this channel" in owner.post(link).text
    assert site.test_client().get(link).status_code == 200


def test_a_removed_moderator_is_out_at_once(owner, moderator):
    assert sees_channel(moderator)
    owner.post(f"{MODERATORS}/2/remove")
    assert not sees_channel(moderator)
    assert "not moderating a channel" in moderator.get("/").text


def test_a_removed_moderator_is_listed_and_can_be_added_back_or_deleted(site, owner, moderator):
    def press(button, name="Mo"):
        return owner.post(f"{MODERATORS}/{button}", data={"name": name}).status_code

    assert (press("delete-account"), press("delete-account", "Olive")) == (400, 400)
    owner.post(f"{MODERATORS}/2/remove")
    assert "Mo" in owner.get(MODERATORS).text.split("Former moderators")[1]
    press("add-back")
    assert sees_channel(moderator) and "Former moderators" not in owner.get(MODERATORS).text

    owner.post(f"{MODERATORS}/2/remove")
    press("delete-account")
    join(newcomer := site.test_client(), invitation(owner), "Mo")
    assert (sees_channel(newcomer), sees_channel(moderator)) == (True, False)


def test_reloading_makes_no_second_invitation_or_connect_link(channel, page):
    page.goto(MODERATORS)
    page.get_by_role("button", name="Create a link").click()
    expect(page.get_by_label("Invitation link")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(1)
    expect(page.get_by_label("Invitation link")).to_have_count(0)

    page.goto("/viewers/links")
    page.get_by_label("Who is it for?").fill("Fans")
    page.get_by_role("button", name="Make link").click()
    expect(page.get_by_label("New connect link")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_a_moderator_rejects_and_bans_only_while_the_owner_allows_it(site, channel, owner, moderator):
    connect(site, channel)
    save(site, comment(channel, "you idiot"))

    def answers():
        forms = [{"action": action, "ids": "1", "confirmed": "yes"} for action in ("hold", "reject", "ban")]
        offered = 'data-action="reject"' in moderator.get("/channels/1/review?tab=all").text
        return offered, [moderator.post("/channels/1/decisions", data=form).status_code for form in forms]

    assert answers() == (False, [200, 403, 403])
    owner.post(f"{MODERATORS}/2/rights", data={"can_reject": "yes"})
    assert answers() == (True, [200, 200, 200])
    owner.post(f"{MODERATORS}/2/rights", data={"can_reject": "no"})
    assert answers() == (False, [200, 403, 403])


@pytest.mark.parametrize(
    ("public_url", "warning"),
    [(None, "this computer"), ("https://192.168.1.20", "your own network"), ("https://guard.example", None)],
)
def test_the_owner_is_told_when_others_cannot_reach_the_link(make_app, public_url, warning):
    app = make_app(public_url=public_url)
    app.config["WTF_CSRF_ENABLED"] = False
    add_channel(app)
    page = client_of(app).post(MODERATORS, follow_redirects=True).text
    assert f"{public_url or 'http://localhost'}/join?token=" in page
    assert re.findall(r"opens only on ([\w ]+)", page) == ([warning] if warning else [])
