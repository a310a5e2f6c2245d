import json
import shutil
from io import BytesIO
from threading import Thread
from zipfile import ZipFile

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from werkzeug import Response
from werkzeug.serving import make_server

import run
from replyguard_extension.bundles import Browser, store_zip
from tests.extension import markup
from tests.extension.markup import Post
from tests.extension.samples import INSULT, KIND
from tests.support.processes import wait_for
from tests.support.services import find_program

pytestmark = pytest.mark.skipif(not run.find_program("geckodriver"), reason="needs geckodriver on PATH")


@pytest.fixture
def youtube_port():
    page = markup.document(markup.watch([Post(KIND, "top", replies=[Post(INSULT, "reply")])]), "Bread")
    server = make_server("127.0.0.1", 0, Response(page, mimetype="text/html"), True, ssl_context="adhoc")
    Thread(target=server.serve_forever, daemon=True).start()
    yield server.port
    server.shutdown()


@pytest.fixture
def firefox(youtube_port, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or find_program("firefox")
    options.add_argument("-headless")
    options.accept_insecure_certs = True
    preferences = {
        "network.dns.localDomains": "www.youtube.com",
        # Firefox's own traffic ends at our page server, which is no proxy.
        "network.proxy.type": 1,
        "network.proxy.no_proxies_on": "www.youtube.com",
        "network.proxy.failover_direct": False,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": youtube_port for scheme in ("http", "ssl")},
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(find_program("geckodriver"))) as driver:
        yield driver


def test_firefox_hides_an_abusive_reply_until_it_is_clicked(firefox, youtube_port, real_server, tmp_path):
    ZipFile(BytesIO(store_zip(Browser.FIREFOX))).extractall(tmp_path)
    # WebDriver cannot reach an extension's pages, so the settings go in as defaults.
    with (tmp_path / "settings.js").open("a") as script:
        chosen = {"server": real_server.url, "other": "hide", "blockedWords": "spoiler"}
        script.write(f"Object.assign(DEFAULT_SETTINGS, {json.dumps(chosen)});")
    # By path: install_addon sends a zip, which geckodriver deletes before Firefox 140 has read the scripts.
    firefox.execute("INSTALL_ADDON", {"path": str(tmp_path), "temporary": True})

    firefox.get(f"https://www.youtube.com:{youtube_port}/watch?v=video")

    top, reply = firefox.find_elements(By.CSS_SELECTOR, "[data-test]")
    wait_for(lambda: reply.get_attribute("data-replyguard") == "abusive", timeout=30)
    assert top.get_attribute("data-replyguard") == "clean"
    assert INSULT not in reply.text
    reply.find_element(By.TAG_NAME, "button").click()
    assert INSULT in reply.text
