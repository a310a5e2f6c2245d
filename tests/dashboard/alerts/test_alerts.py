from playwright.sync_api import expect

from tests.dashboard.browsing import check_page, press


def test_an_alert_address_is_added_tested_hidden_and_removed(page, scene, inbox):
    page.goto(f"/channels/{scene.channel.id}/alerts")
    page.get_by_label("New address").fill("me@example.org")
    press(page, "Add the address")
    expect(page.get_by_role("alert")).to_contain_text("not an address")
    page.get_by_label("New address").fill(inbox.address)
    press(page, "Add the address")
    press(page, "Send a test")
    expect(page.get_by_role("status")).to_have_text("The test is sent.")
    assert len(inbox) == 1
    assert "s3cret" not in page.content()
    check_page(page)

    page.get_by_label("a summary").check()
    page.get_by_label("A pile-on starts").uncheck()
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Your choices are saved.")
    expect(page.get_by_label("a summary")).to_be_checked()
    expect(page.get_by_label("A pile-on starts")).not_to_be_checked()
    press(page, "Remove")
    expect(page.get_by_text("Nowhere yet")).to_be_visible()
