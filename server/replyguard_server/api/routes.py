import json
from importlib.metadata import version
from typing import Any

from flask import Blueprint, Response, request
from pydantic import BaseModel, ValidationError
from spectree import Response as Responses
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnprocessableEntity

from replyguard_detector.verdict import DEFAULT_SENSITIVITY
from replyguard_server.api import limits
from replyguard_server.api.access import refuse_other_origins, require_token
from replyguard_server.api.errors import answer_error
from replyguard_server.api.openapi import ACCESS_ERRORS, document
from replyguard_server.api.schemas import ErrorResponse, Limits, ScoreRequest, ScoreResponse, Status
from replyguard_server.detection import current_detector
from replyguard_server.rate_limits import limiter

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")
blueprint.register_error_handler(Exception, answer_error)
# Before the rate limit, so that a web page cannot use up a viewer's allowance.
blueprint.before_request(refuse_other_origins)

rate_limit = limiter.shared_limit(
    lambda: f"{limits.requests_per_minute()} per minute",
    scope="api",
    key_func=limits.caller,
    cost=limits.request_cost,
)


@blueprint.post("/score")
@rate_limit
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
    asked = _read_request()
    comments = [comment.as_comment() for comment in asked.comments]
    verdicts = current_detector().score(comments, asked.sensitivity or DEFAULT_SENSITIVITY)
    return _answer(ScoreResponse(results=verdicts))


@blueprint.get("/status")
@rate_limit
@document.validate(
    operation_id="status", resp=Responses(HTTP_200=(Status, "The server is ready."), **ACCESS_ERRORS)
)
def status() -> Response:
    """Check the address and the token."""
    require_token()
    allowed = Limits(requests_per_minute=limits.requests_per_minute())
    return _answer(Status(version=version("replyguard"), limits=allowed))


@blueprint.get("/openapi.json")
def openapi() -> Any:
    return document.spec


def _answer(body: BaseModel) -> Response:
    return Response(body.model_dump_json(), content_type="application/json")


def _read_request() -> ScoreRequest:
    request.max_content_length = limits.MAX_BODY_BYTES
    try:
        # The standard parser, because the faster ones refuse half an emoji.
        return ScoreRequest.model_validate(json.loads(request.get_data(), strict=False))
    except RequestEntityTooLarge:
        raise RequestEntityTooLarge(
            f"The body is over {limits.MAX_BODY_BYTES:,} bytes. Send the comments in several requests."
        ) from None
    except ValidationError as error:
        raise UnprocessableEntity(_describe(error)) from None
    except (ValueError, RecursionError):
        raise BadRequest(
            'The body is not valid JSON. Send {"comments": [{"text": "..."}]} as UTF-8.'
        ) from None


def _describe(error: ValidationError) -> str:
    problem = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(map(str, problem["loc"])) or "body"
    cause = "Input should be an object" if problem["type"] == "model_type" else problem["msg"]
    return f"{place}: {cause.removeprefix('Value error, ')}."
