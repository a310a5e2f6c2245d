from typing import Any

STATUS = {
    "badRequest": 400,
    "banWithoutReject": 400,
    "incompatibleParameters": 400,
    "invalidPageToken": 400,
    "invalidParameter": 400,
    "keyInvalid": 400,
    "missingRequiredParameter": 400,
    "operationNotSupported": 400,
    "processingFailure": 400,
    "authError": 401,
    "required": 401,
    "youtubeSignupRequired": 401,
    "channelNotFound": 404,
    "commentNotFound": 404,
    "commentThreadNotFound": 404,
    "notFound": 404,
    "playlistNotFound": 404,
    "videoNotFound": 404,
    "tooManyRequests": 429,
    "internalError": 500,
    "backendError": 503,
}


class ApiError(Exception):
    """Answers the request with YouTube's error body. A reason that STATUS lacks is a 403."""

    def __init__(self, reason: str, detail: str | None = None) -> None:
        self.reason = reason
        self.detail = detail
        self.status = STATUS.get(reason, 403)

    def body(self) -> dict[str, Any]:
        message = f"The request failed: {self.reason}."
        error: dict[str, Any] = {
            "code": self.status,
            "message": message,
            "errors": [{"domain": "youtube", "reason": self.reason, "message": message}],
        }
        if self.detail:
            error["details"] = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": self.detail}]
        return {"error": error}
