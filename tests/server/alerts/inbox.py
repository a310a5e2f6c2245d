"""A webhook on loopback that Apprise really delivers to."""

import pytest
from flask import Flask, request

from tests.dashboard.browsing import served


class Inbox(list):
    address = ""
    accepting = True


@pytest.fixture
def inbox():
    inbox, app = Inbox(), Flask(__name__)

    @app.post("/s3cret")
    def receive():
        if inbox.accepting:
            inbox.append(request.json["message"])
        return "", 200 if inbox.accepting else 500

    with served(app) as url:
        inbox.address = url.replace("http", "json") + "/s3cret"
        yield inbox
