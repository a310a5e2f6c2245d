"""What every API method shares: credentials, quota and injected failures."""

import random
from collections import Counter
from collections.abc import Callable
from zoneinfo import ZoneInfo

import orjson
from flask import Flask, Response, g, request

from replyguard.standin.errors import ApiError
from replyguard.standin.faults import Faults
from replyguard.standin.resources import Resource
from replyguard.standin.store import Store
from replyguard_server.clock import now

API_ROOT = "/youtube/v3/"
COSTS = {"comments.setModerationStatus": 50, "videos.batchGetStats": 0}
TRANSIENT_ERRORS = [
    "backendError",
    "internalError",
    "processingFailure",
    "rateLimitExceeded",
    "tooManyRequests",
]
QUOTA_ZONE = ZoneInfo("America/Los_Angeles")


class Api(Store):
    """The stored content and a Flask app, to which the other modules add their routes."""

    api_key = "AIza-stand-in-key-for-local-use-only-00"

    def __init__(self) -> None:
        super().__init__()
        self.faults = Faults()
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
        self.app.before_request(self._check_request)
        self.app.register_error_handler(ApiError, lambda error: (error.body(), error.status))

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

    def _check_request(self) -> None:
        if request.endpoint and request.path.startswith(API_ROOT):
            with self.lock:
                self.calls[request.endpoint] += 1
                g.owner = self._authenticate()
                self._charge(COSTS.get(request.endpoint, 1))
                self._inject_failure(request.endpoint)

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

    def _inject_failure(self, method: str) -> None:
        for failure in self._failures:
            if failure[1] in (None, method):
                self._failures.remove(failure)
                raise ApiError(failure[0])
        if self._random.random() < self.faults.failure_rate:
            raise ApiError(self._random.choice(TRANSIENT_ERRORS))
