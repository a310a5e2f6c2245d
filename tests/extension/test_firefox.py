import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from werkzeug import Response

import run
from tests.extension import markup
from tests.extension.comments import differences, varied_comments
from tests.extension.firefox import open_firefox, served_over_https
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND
from tests.support.processes import wait_for

pytestmark = pytest.mark.skipif(not run.find_program("geckodriver"), reason="needs geckodriver on PATH")

PAGE = markup.document(markup.watch([Post(KIND, "top", replies=[Post(INSULT, "reply")])]), "Bread")
SCORE = 'return chrome.runtime.sendMessage({type: "score", texts: arguments[0], sensitivity: "medium"})'
CONSENTS = "return chrome.permissions.getAll().then((all) => all.data_collection)"


def test_firefox_checks_comments_by_itself_and_sends_them_only_with_consent(relay):
    with served_over_https(Response(PAGE, mimetype="text/html")) as port, open_firefox(port) as firefox:

        def find(selector):
            return wait_for(lambda: firefox.find_elements(By.CSS_SELECTOR, selector), timeout=30)[0]

        firefox.get(firefox.current_url.replace("welcome", "options"))
        wait_for(lambda: "in this browser" in find("#server-state").text, timeout=30)
        Select(find("[data-setting=other]")).select_by_value("hide")
        texts = varied_comments(60, everyday=0)
        assert differences(texts, firefox.execute_script(SCORE, texts)["results"]) == []
        assert firefox.execute_script(CONSENTS) == []

        find("#server").send_keys(relay.url)
        find("#consent").click()
        find("#connection button").click()
        wait_for(lambda: "Connected" in find("#server-state").text, timeout=30)
        assert "websiteContent" in firefox.execute_script(CONSENTS)
        firefox.execute_script(SCORE, [KIND])
        find("#disconnect").click()
        wait_for(lambda: not firefox.execute_script(CONSENTS), timeout=30)

        firefox.get(f"https://www.youtube.com:{port}/watch?v=video")

        reply = find("[data-test=reply][data-replyguard=abusive]")
        assert find("[data-test=top][data-replyguard]").get_attribute("data-replyguard") == "clean"
        assert INSULT not in reply.text
        reply.find_element(By.TAG_NAME, "button").click()
        assert INSULT in reply.text
        assert relay.texts == [KIND]
