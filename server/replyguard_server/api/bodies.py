"""Reads a request's JSON into a model, and writes a model as the answer."""

import json
from typing import TypeVar

from flask import Response, request
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnprocessableEntity

from replyguard_server.api.limits import MAX_BODY_BYTES

Body = TypeVar("Body", bound=BaseModel)


def read_bytes() -> bytes:
    request.max_content_length = MAX_BODY_BYTES
    try:
        return request.get_data()
    except RequestEntityTooLarge:
        raise RequestEntityTooLarge(
            f"The body is over {MAX_BODY_BYTES:,} bytes. Send the comments in several requests."
        ) from None


def read_body(model: type[Body], example: str) -> Body:
    try:
        # The standard parser, because the faster ones refuse half an emoji.
        return model.model_validate(json.loads(read_bytes(), strict=False))
    except ValidationError as error:
        raise UnprocessableEntity(_describe(error)) from None
    except (ValueError, RecursionError):
        raise BadRequest(f"The body is not valid JSON. Send {example} as UTF-8.") from None


def answer(body: BaseModel, exclude_none: bool = False) -> Response:
    return Response(body.model_dump_json(exclude_none=exclude_none), content_type="application/json")


def _describe(error: ValidationError) -> str:
    problem = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(map(str, problem["loc"])) or "body"
    cause = "Input should be an object" if problem["type"] == "model_type" else problem["msg"]
    return f"{place}: {cause.removeprefix('Value error, ')}."
