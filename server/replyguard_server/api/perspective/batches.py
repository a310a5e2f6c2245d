"""Google's batch format: many calls as the parts of one multipart body."""

import re
from http.client import HTTPException, parse_headers
from io import BytesIO
from secrets import token_hex
from typing import Any
from urllib.parse import unquote

from flask import Response, current_app, request
from werkzeug.exceptions import BadRequest

from replyguard_server.api.bodies import read_bytes

# As in Google's client.
MAX_CALLS = 1_000
# A call's other headers are ignored, so that it cannot pass for another caller's.
KEY_HEADERS = {"X-Goog-Api-Key": "HTTP_X_GOOG_API_KEY", "Authorization": "HTTP_AUTHORIZATION"}


def answer_batch(path: str) -> Response:
    """Every call must go to `path`. Each meets the access rules and the rate limit by itself."""
    calls = [_read_call(part, path) for part in _parts()]
    boundary, pieces = token_hex(16), []
    for name, environ in calls:
        with current_app.app_context(), current_app.request_context(environ):
            answer = current_app.full_dispatch_request()
        headers = "".join(f"{key}: {value}\r\n" for key, value in answer.headers)
        pieces.append(
            f"--{boundary}\r\nContent-Type: application/http\r\nContent-ID: <response-{name}>\r\n\r\n"
            f"HTTP/1.1 {answer.status}\r\n{headers}\r\n{answer.get_data(as_text=True)}\r\n"
        )
    body = f"{''.join(pieces)}--{boundary}--\r\n"
    return Response(body, content_type=f"multipart/mixed; boundary={boundary}")


def _parts() -> list[bytes]:
    boundary = request.mimetype_params.get("boundary", "")
    _, *parts = (b"\n" + read_bytes()).split(f"\n--{boundary}".encode())
    if not (boundary and 1 < len(parts) <= MAX_CALLS + 1 and parts[-1].startswith(b"--")):
        raise BadRequest(f"A batch is a whole multipart/mixed body of 1 to {MAX_CALLS:,} calls.")
    return parts[:-1]


def _read_call(part: bytes, path: str) -> tuple[str, dict[str, Any]]:
    """The part's Content-ID, and its call as a WSGI environment."""
    stream = BytesIO(part.partition(b"\n")[2])
    try:
        name = parse_headers(stream).get("Content-ID", "")
        line = re.match(r"POST ([^\s?]+)\??(\S*)", stream.readline().decode("latin-1"))
        headers = parse_headers(stream)
    except HTTPException:
        line = None
    if not line or unquote(line[1]) != path:
        raise BadRequest(f"Each part of a batch must hold a POST to {path}.")
    body = stream.read()
    return " ".join(name.split()).strip("<>"), {
        **request.environ,
        **{key: headers[header] for header, key in KEY_HEADERS.items() if header in headers},
        "PATH_INFO": path,
        "QUERY_STRING": f"{line[2]}&{request.environ.get('QUERY_STRING', '')}",
        "CONTENT_TYPE": "application/json",
        "CONTENT_LENGTH": str(len(body)),
        "wsgi.input": BytesIO(body),
    }
