"""The one shape of every error: {"error": {"code": ..., "message": ...}}."""

import math
import time
import traceback

import structlog
from flask import Response
from flask_limiter import RateLimitExceeded
from werkzeug.exceptions import HTTPException, InternalServerError, TooManyRequests

from replyguard_server.api.schemas import ErrorResponse, Problem
from replyguard_server.rate_limits import limiter

log = structlog.get_logger()


def answer_error(error: Exception) -> Response:
    http_error = as_http_error(error)
    problem = Problem(code=http_error.name.lower().replace(" ", "_"), message=http_error.description or "")
    body = ErrorResponse(error=problem).model_dump_json()
    return Response(body, http_error.code, http_error.get_headers(), content_type="application/json")


def as_http_error(error: Exception) -> HTTPException:
    if isinstance(error, RateLimitExceeded) and limiter.current_limit:
        seconds = max(1, math.ceil(limiter.current_limit.reset_at - time.time()))
        message = f"The limit is {error.limit.limit.amount:,} requests a minute. Try again in {seconds} s."
        return TooManyRequests(message, retry_after=seconds)
    if isinstance(error, HTTPException):
        return error
    # The exception's own message may quote a comment, so only its type and place are logged.
    log.error("API request failed", error=type(error).__name__, at=traceback.format_tb(error.__traceback__))
    return InternalServerError("The server could not answer. Its owner can see why in the log.")
