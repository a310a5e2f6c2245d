import pytest
import time_machine

from replyguard_dashboard import demo_sign_in_path, owner_setup_path
from replyguard_server.accounts.sign_ins import LIFETIME
from replyguard_server.clock import now
from tests.dashboard.people import PASSWORD, add_account, client_of

NEW_OWNER = {"name": "Olive", "password": PASSWORD, "repeated": PASSWORD, "agreed": "y"}


def setup_path(app):
    with app.app_context():
        return owner_setup_path()


def sign_in(client, name="Olive", password=PASSWORD, **options):
    return client.post("/sign-in", data={"name": name, "password": password}, **options)


def is_signed_in(client):
    return client.get("/account").status_code == 200


def test_the_printed_link_creates_the_owner_once(site):
    path, first, second = setup_path(site), site.test_client(), site.test_client()
    assert first.post(path, data=NEW_OWNER, follow_redirects=True).request.path.startswith("/start")
    second.post(path, data=NEW_OWNER | {"name": "Mallory"})
    assert (is_signed_in(first), is_signed_in(second), setup_path(site)) == (True, False, None)


@pytest.mark.parametrize("query", ["", "?token=", "?token=guess", "?token=é"])
def test_no_owner_is_created_without_the_link(site, query):
    assert site.test_client().post(f"/setup{query}", data=NEW_OWNER).status_code == 403
    assert setup_path(site)


def test_a_form_with_a_fault_says_which_and_creates_nobody(site):
    for change, complaint in [
        ({"password": "short", "repeated": "short"}, "at least 10"),
        ({"repeated": "something else"}, "differ"),
        ({"name": "a\0b"}, "visible characters"),
        ({"agreed": ""}, "Accept the policy"),
    ]:
        assert complaint in site.test_client().post(setup_path(site), data=NEW_OWNER | change).text
    assert setup_path(site)


def test_the_demo_link_signs_in_only_to_a_demo(make_app):
    for demo in (False, True):
        app = make_app(demo=demo)
        client = app.test_client()
        with app.app_context():
            path = demo_sign_in_path()
        client.get(path)
        assert is_signed_in(client) is demo
        assert ("This is a demo" in client.get("/privacy").text) is demo


def test_a_name_signs_in_however_a_phone_spelled_it(site, owner):
    client = site.test_client()
    sign_in(client, " oLIVE ")
    assert is_signed_in(client)


def test_a_wrong_name_and_a_wrong_password_look_alike(site, owner):
    client = site.test_client()
    for response in (sign_in(client, name="Nobody\0"), sign_in(client, password="not the password")):
        assert "The name or the password is wrong." in response.text
    assert not is_signed_in(client)


def test_signing_in_leads_on_only_within_the_site(site, owner):
    for destination in ["//example.com", "/\\example.com", "https://example.com", "/\t/example.com"]:
        assert sign_in(site.test_client(), query_string={"next": destination}).location == "/"
    assert sign_in(site.test_client(), query_string={"next": "/account?a=b"}).location == "/account?a=b"


def test_guessing_is_stopped_for_that_address_alone(site, owner):
    guesses = [sign_in(site.test_client(), password="a guess").status_code for _ in range(11)]
    assert guesses == [200] * 10 + [429]
    assert sign_in(site.test_client()).status_code == 429
    assert sign_in(site.test_client(), environ_base={"REMOTE_ADDR": "192.0.2.7"}).status_code == 302


def test_guessing_from_many_addresses_is_stopped_too(site, owner):
    client = site.test_client()
    guesses = [
        sign_in(client, password="no", environ_base={"REMOTE_ADDR": f"192.0.2.{n}"}) for n in range(101)
    ]
    assert [guess.status_code for guess in guesses[-2:]] == [200, 429]


def test_signing_out_also_ends_a_copy_of_the_cookie(site, owner):
    copy, other_device = site.test_client(), client_of(site)
    copy.set_cookie("replyguard", owner.get_cookie("replyguard").value)
    assert is_signed_in(copy)
    owner.post("/sign-out")
    assert [is_signed_in(client) for client in (owner, copy, other_device)] == [False, False, True]


def test_a_session_ends_by_itself(owner):
    with time_machine.travel(now() + LIFETIME * 1.01):
        assert not is_signed_in(owner)


def test_changing_the_password_needs_the_old_one_and_signs_out_other_devices(site, owner):
    other_device = client_of(site)
    change = {"password": "a brand new phrase", "repeated": "a brand new phrase"}
    assert "not your current password" in owner.post("/account", data=change | {"current": "wrong"}).text
    assert is_signed_in(other_device)
    owner.post("/account", data=change | {"current": PASSWORD})
    assert (is_signed_in(owner), is_signed_in(other_device)) == (True, False)
    assert sign_in(other_device, password="a brand new phrase").status_code == 302


def test_the_command_line_resets_a_password(site, owner, replyguard):
    add_account(site, "Mo")
    unknown = replyguard("reset-password", "Max")
    assert (unknown.returncode, unknown.stderr.count("\n")) == (1, 1)
    assert "No account is named 'Max'" in unknown.stderr

    assert replyguard("reset-password", stdin="a brand new phrase\n" * 2).returncode == 0
    assert not is_signed_in(owner)
    assert sign_in(owner, password="a brand new phrase").status_code == 302
    assert sign_in(site.test_client(), "Mo").status_code == 302
