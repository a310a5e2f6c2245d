"""Stands between the extension and the real server, to see the requests and to make things go wrong."""

import json
from threading import Event

import requests
from werkzeug import Request, Response


class Relay:
    def __init__(self, server_url):
        self.server_url = server_url
        self.url = None
        self.received = []
        # While this is clear, requests wait.
        self.gate = Event()
        self.gate.set()
        # A Response to give in place of the server's.
        self.failure = None
        # What to change in the verdicts of these texts, where a test must not depend on the model.
        self.overrides = {}
        # Whether a request without comments gets past the gate and the failure.
        self.lets_checks_through = False

    @property
    def batches(self):
        """Without the empty ones, with which the popup checks the server."""
        return [request.json["comments"] for request in self.received if request.json["comments"]]

    @property
    def texts(self):
        return [comment["text"] for batch in self.batches for comment in batch]

    def __call__(self, environ, start_response):
        request = Request(environ)
        request.get_data()
        self.received.append(request)
        if self.lets_checks_through and not request.json["comments"]:
            return self._forward(request)(environ, start_response)
        self.gate.wait()
        return (self.failure or self._forward(request))(environ, start_response)

    def _forward(self, request):
        url = self.server_url + request.path
        answer = requests.request(request.method, url, headers=dict(request.headers), data=request.data)
        body = answer.json()
        if "results" in body:
            for comment, verdict in zip(request.json["comments"], body["results"], strict=True):
                verdict.update(self.overrides.get(comment["text"], {}))
        return Response(json.dumps(body), answer.status_code, content_type="application/json")
