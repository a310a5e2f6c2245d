"""Drives an installation by its commands, pages and Celery tasks, in this process so that time can be set."""

import os
import re
from contextlib import chdir, contextmanager
from datetime import timedelta
from threading import Event
from unittest.mock import patch

import orjson
from click.testing import CliRunner
from flask import request

from replyguard.main import main
from replyguard_worker.tasks import create_celery
from tests.support.processes import environment

PASSWORD = "plenty of quiet words"
# A stored address cannot hold a test's port. This name never resolves, and `webhook` is the proxy for it.
ALERT_ADDRESS = "json://alerts.invalid/hook"


@contextmanager
def webhook(standin):
    """Yield the list of the messages that reach ALERT_ADDRESS."""
    messages = []

    @standin.app.post("/hook")
    def receive():
        messages.append(request.json["message"])
        return ""

    with patch.dict(os.environ, http_proxy=standin.url, no_proxy="127.0.0.1"):
        yield messages


def command(home, *arguments, **settings):
    # Away from a developer's .env.
    with chdir(home.parent):
        result = CliRunner().invoke(main, list(map(str, arguments)), env=environment(home, **settings))
    assert result.exit_code == 0, (result.output, result.exception)


class Worker:
    def __init__(self, app, clock):
        self.celery, self.clock = create_celery(app, Event()), clock

    def run(self, minutes):
        """Run every scheduled task once a minute, moving the clock on."""
        for _ in range(minutes):
            self.clock.shift(timedelta(minutes=1))
            for entry in self.celery.conf.beat_schedule.values():
                self.celery.tasks[entry["task"]].run()


class Browser:
    def __init__(self, app):
        app.config["WTF_CSRF_ENABLED"] = False
        self.client = app.test_client()

    def get(self, path, **query):
        return self._text(self.client.get(path, query_string=query or None, follow_redirects=True))

    def post(self, path, /, **form):
        return self._text(self.client.post(path, data=form, follow_redirects=True))

    def sign_in(self, name):
        assert "Sign out" in self.post("/sign-in", name=name, password=PASSWORD)
        return self

    def create_account(self, link, name):
        assert "Sign out" in self.post(link, name=name, password=PASSWORD, repeated=PASSWORD, agreed="y")

    def exported(self, channel, **filters):
        """The channel's comments, by their YouTube id."""
        lines = self.get(f"/channels/{channel}/export", format="jsonl", **filters).splitlines()
        return {row["id"]: row for row in map(orjson.loads, lines)}

    def card(self, comment):
        """The card of a comment on the first channel, given its YouTube id. It must have no replies."""
        page = self.get("/channels/1/review", tab="all", thread=comment)
        [card] = re.findall(r"<article.*?</article>", page, re.DOTALL)
        return card

    def decide(self, action, comment):
        self.post("/channels/1/decisions", action=action, ids=self._number(comment), confirmed="")

    def undo(self, comment):
        self.post("/channels/1/decisions/undo", ids=self._number(comment))

    def _number(self, comment):
        return re.search(r'data-id="(\d+)"', self.card(comment))[1]

    @staticmethod
    def _text(response):
        assert response.status_code == 200, (response.request.url, response.text)
        return response.text
