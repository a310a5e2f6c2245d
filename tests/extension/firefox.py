"""Real Firefox with the extension from the store's zip, and a local server that plays YouTube."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from zipfile import ZipFile

from selenium import webdriver
from werkzeug.serving import make_server

from replyguard_detector.model import find_folder
from replyguard_extension.bundles import Browser, files, write_zip
from tests.support.processes import wait_for
from tests.support.services import find_program


@contextmanager
def served_over_https(app):
    server = make_server("127.0.0.1", 0, app, True, ssl_context="adhoc")
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield server.port
    finally:
        server.shutdown()


@contextmanager
def open_firefox(youtube_port):
    """The driver, on the first-run page. https://www.youtube.com:PORT leads to this computer."""
    os.environ["SE_OFFLINE"] = "true"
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
        # No test can press the browser's own prompt.
        "extensions.webextOptionalPermissionPrompts": False,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    # The flag lets WebDriver into an extension's pages.
    service = webdriver.FirefoxService(find_program("geckodriver"), service_args=["--allow-system-access"])
    with TemporaryDirectory() as folder, webdriver.Firefox(options, service) as driver:
        write_zip(files(find_folder(None)), Browser.FIREFOX, archive := Path(folder, "extension.zip"))
        ZipFile(archive).extractall(unpacked := Path(folder, "extension"))
        # By path: install_addon sends a zip, which geckodriver deletes before Firefox 140 has read it.
        driver.execute("INSTALL_ADDON", {"path": str(unpacked), "temporary": True})
        wait_for(lambda: len(driver.window_handles) > 1, timeout=30)
        driver.switch_to.window(driver.window_handles[-1])
        wait_for(lambda: driver.current_url.endswith("/welcome.html"), timeout=30)
        driver.set_script_timeout(180)
        yield driver
