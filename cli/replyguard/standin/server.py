"""The stand-in's HTTP server."""

from threading import Thread
from typing import Any, Self

from werkzeug.serving import WSGIRequestHandler, make_server

from replyguard.standin import channels, comments, moderation, oauth
from replyguard.standin.api import Api


class QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: Any) -> None:
        """Log nothing: every address holds the API key."""


class StandIn(Api):
    """Serves on a loopback port, in a thread, for the length of a `with` block."""

    def __init__(self, port: int = 0) -> None:
        super().__init__()
        channels.add_routes(self)
        comments.add_routes(self)
        self.moderation = moderation.add_routes(self)
        self.oauth = oauth.add_routes(self)
        self._server = make_server("127.0.0.1", port, self.app, threaded=True, request_handler=QuietHandler)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()
