from importlib.metadata import version
from typing import Any

from flask import Blueprint, Response
from spectree import Response as Responses

from replyguard_detector.verdict import DEFAULT_SENSITIVITY
from replyguard_server.api import limits
from replyguard_server.api.access import require_token
from replyguard_server.api.bodies import answer, read_body
from replyguard_server.api.errors import answer_error
from replyguard_server.api.openapi import ACCESS_ERRORS, document
from replyguard_server.api.schemas import ErrorResponse, Limits, ScoreRequest, ScoreResponse, Status
from replyguard_server.detection import current_detector

blueprint = Blueprint("v1", __name__, url_prefix="/api/v1")
blueprint.register_error_handler(Exception, answer_error)


@blueprint.post("/score")
@limits.rate_limit
@document.validate(
    operation_id="score",
    json=ScoreRequest,
    resp=Responses(
        HTTP_200=(ScoreResponse, "The verdicts."),
        HTTP_400=(ErrorResponse, "The body is not JSON."),
        HTTP_413=(ErrorResponse, f"The body is over {limits.MAX_BODY_BYTES:,} bytes."),
        HTTP_422=(ErrorResponse, "A value is missing, of the wrong type, or past a limit."),
        **ACCESS_ERRORS,
    ),
    # The token and the size are checked before the body is read.
    skip_validation=True,
)
def score() -> Response:
    """Score comments for abuse, spam and topic. Nothing is stored."""
    require_token()
    asked = read_body(ScoreRequest, '{"comments": [{"text": "..."}]}')
    comments = [comment.as_comment() for comment in asked.comments]
    verdicts = current_detector().score(comments, asked.sensitivity or DEFAULT_SENSITIVITY)
    return answer(ScoreResponse(results=verdicts))


@blueprint.get("/status")
@limits.rate_limit
@document.validate(
    operation_id="status", resp=Responses(HTTP_200=(Status, "The server is ready."), **ACCESS_ERRORS)
)
def status() -> Response:
    """Check the address and the token."""
    require_token()
    allowed = Limits(requests_per_minute=limits.requests_per_minute())
    return answer(Status(version=version("replyguard"), limits=allowed))


@blueprint.get("/openapi.json")
def openapi() -> Any:
    return document.spec
