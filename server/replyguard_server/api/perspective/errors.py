"""Errors in Google's shape, with the details that Perspective's clients branch on."""

import json
from typing import Any

from flask import Response
from werkzeug.exceptions import BadRequest

from replyguard_server.api.errors import as_http_error

_STATUSES = {
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    405: "UNIMPLEMENTED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    501: "UNIMPLEMENTED",
}
_PERSPECTIVE_ERROR = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_GOOGLE_ERROR = "type.googleapis.com/google.rpc.ErrorInfo"


class InvalidArgument(BadRequest):
    def __init__(self, error_type: str, message: str, **more: Any) -> None:
        super().__init__(message)
        self.error_type, self.more = error_type, more


class InvalidKey(BadRequest):
    description = "API key not valid: it is unknown or revoked. Ask the server's owner for a connect link."


def answer_error(error: Exception) -> Response:
    http_error = as_http_error(error)
    code = http_error.code if http_error.code in _STATUSES else 400
    problem = {
        "code": code,
        "message": http_error.description,
        "status": _STATUSES[code],
        "details": _details(http_error, code),
    }
    body = json.dumps({"error": problem})
    return Response(body, code, http_error.get_headers(), content_type="application/json")


def _details(error: Exception, code: int) -> list[dict[str, Any]]:
    if isinstance(error, InvalidArgument):
        return [{"@type": _PERSPECTIVE_ERROR, "errorType": error.error_type, **error.more}]
    if isinstance(error, InvalidKey):
        return [{"@type": _GOOGLE_ERROR, "reason": "API_KEY_INVALID"}]
    if code == 429:
        return [{"@type": _GOOGLE_ERROR, "reason": "RATE_LIMIT_EXCEEDED"}]
    return [{"@type": _PERSPECTIVE_ERROR, "errorType": "INVALID_REQUEST"}] if code == 400 else []
