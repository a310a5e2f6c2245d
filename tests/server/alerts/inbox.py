"""A webhook on loopback that Apprise really delivers to."""

import pytest
from flask import Flask, request

from tests.dashboard.browsing import served


class Inbox(list):
    """The messages' words. Their links, and the query strings that they were sent with, are kept apart."""

    def __init__(self):
        self.address, self.accepting, self.links, self.queries = "", True, [], []


@pytest.fixture
def inbox():
    inbox, app = Inbox(), Flask(__name__)

    @app.post("/s3cret")
    def receive():
        if inbox.accepting:
            lines = request.json["message"].splitlines()
            links = [line for line in lines if line.startswith("http")]
            inbox.append("\n".join(line for line in lines if line not in links))
            inbox.links += links
            inbox.queries.append(request.args.to_dict())
        return "", 200 if inbox.accepting else 500

    with served(app) as url:
        inbox.address = url.replace("http", "json") + "/s3cret"
        yield inbox
