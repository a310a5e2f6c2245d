"""The stand-in's HTTP server: credentials, quota and injected failures, common to every method."""

import random
from collections import Counter
from collections.abc import Callable
from threading import Thread
from typing import Any, Self
from zoneinfo import ZoneInfo

import orjson
from flask import Flask, Response, g, request
from werkzeug.serving import WSGIRequestHandler, make_server

from replyguard.standin import catalogue, comments, moderation, oauth
from replyguard.standin.errors import ApiError
from replyguard.standin.resources import Resource
from replyguard.standin.traps import Traps
from replyguard.standin.world import World
from replyguard_server.clock import now

API_ROOT = "/youtube/v3/"
COSTS = {"comments.setModerationStatus": 50, "videos.batchGetStats": 0}
PASSING_FAILURES = [
    "backendError",
    "internalError",
    "processingFailure",
    "rateLimitExceeded",
    "tooManyRequests",
]
QUOTA_ZONE = ZoneInfo("America/Los_Angeles")


class QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Log nothing: every address holds the API key."""


class StandIn(World):
    """Serves on a loopback port, in a thread, for the length of a `with` block."""

    api_key = "AIza-stand-in-key-for-local-use-only-00"

    def __init__(self, port: int = 0) -> None:
        super().__init__()
        self.traps = Traps()
        self.quota_limit: int | None = None
        # Since the last midnight, Pacific time.
        self.quota_used = 0
        self.calls: Counter[str] = Counter()
        # The channel that each OAuth access token belongs to.
        self.access_tokens: dict[str, str] = {}
        self._quota_day = now().astimezone(QUOTA_ZONE).date()
        self._failures: list[tuple[str, str | None]] = []
        self._random = random.Random(0)

        self.app = Flask(__name__, static_folder=None)
        self.app.before_request(self._admit)
        self.app.register_error_handler(ApiError, lambda error: (error.body(), error.status))
        catalogue.mount(self)
        comments.mount(self)
        self.moderation = moderation.mount(self)
        self.oauth = oauth.mount(self)
        self._server = make_server("127.0.0.1", port, self.app, threaded=True, request_handler=QuietHandler)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def fail_next(self, reason: str, times: int = 1, method: str | None = None) -> None:
        """Answer the next calls, of one method or of any, with an error such as "backendError"."""
        with self.lock:
            self._failures += [(reason, method)] * times

    def method(self, name: str, path: str | None = None) -> Callable[[Callable[[], Resource]], None]:
        """Register a reading method. The client sends a long GET as a POST."""

        def register(answer: Callable[[], Resource]) -> None:
            def view() -> Response:
                if request.headers.get("x-http-method-override", request.method) != "GET":
                    raise ApiError("notFound")
                if "part" not in request.values:
                    raise ApiError("missingRequiredParameter")
                with self.lock:
                    return Response(orjson.dumps(answer()), mimetype="application/json")

            rule = API_ROOT + (path or name.removesuffix(".list"))
            self.app.add_url_rule(rule, name, view, methods=["GET", "POST"])

        return register

    def _admit(self) -> None:
        if request.endpoint and request.path.startswith(API_ROOT):
            with self.lock:
                self.calls[request.endpoint] += 1
                g.owner = self._authenticate()
                self._charge(COSTS.get(request.endpoint, 1))
                self._fail_on_demand(request.endpoint)

    def _authenticate(self) -> str | None:
        if request.authorization:
            if request.authorization.token not in self.access_tokens:
                raise ApiError("authError")
            return self.access_tokens[request.authorization.token]
        if "key" not in request.values:
            raise ApiError("forbidden")
        if request.values["key"] != self.api_key:
            raise ApiError("badRequest", detail="API_KEY_INVALID")
        return None

    def _charge(self, units: int) -> None:
        if (today := now().astimezone(QUOTA_ZONE).date()) != self._quota_day:
            self._quota_day, self.quota_used = today, 0
        if units and self.quota_limit is not None and self.quota_used + units > self.quota_limit:
            raise ApiError("quotaExceeded")
        self.quota_used += units

    def _fail_on_demand(self, method: str) -> None:
        for failure in self._failures:
            if failure[1] in (None, method):
                self._failures.remove(failure)
                raise ApiError(failure[0])
        if self._random.random() < self.traps.failure_rate:
            raise ApiError(self._random.choice(PASSING_FAILURES))
