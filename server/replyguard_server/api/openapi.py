"""The OpenAPI document."""

from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from replyguard_server.api.limits import MAX_BODY_BYTES
from replyguard_server.api.schemas import ErrorResponse, ScoreRequest, ScoreResponse, Status

SCHEMA_REFERENCE = "#/components/schemas/{model}"
ACCESS_ERRORS = {
    "401": "The token is missing, unknown or revoked.",
    "403": "The request came from a web page of another origin.",
    "429": "Too many requests. Retry-After gives the seconds to wait.",
}
BODY_ERRORS = {
    "400": "The body is not JSON.",
    "413": f"The body is over {MAX_BODY_BYTES:,} bytes.",
    "422": "A value is missing, of the wrong type, or past a limit.",
}


def _body(model: type[BaseModel], description: str) -> dict[str, Any]:
    schema = {"$ref": SCHEMA_REFERENCE.format(model=model.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _errors(descriptions: dict[str, str]) -> dict[str, Any]:
    return {status: _body(ErrorResponse, description) for status, description in descriptions.items()}


@cache
def openapi_document() -> dict[str, Any]:
    models = (ScoreRequest, ScoreResponse, Status, ErrorResponse)
    _, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=SCHEMA_REFERENCE
    )
    score = {
        "operationId": "score",
        "summary": "Score comments for abuse and topic. Nothing is stored.",
        "requestBody": _body(ScoreRequest, "The comments, each with its thread.") | {"required": True},
        "responses": {"200": _body(ScoreResponse, "The verdicts.")} | _errors(ACCESS_ERRORS | BODY_ERRORS),
    }
    status = {
        "operationId": "status",
        "summary": "Check the address and the token.",
        "responses": {"200": _body(Status, "The server is ready.")} | _errors(ACCESS_ERRORS),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Replyguard", "version": version("replyguard")},
        "paths": {"/api/v1/score": {"post": score}, "/api/v1/status": {"get": status}},
        "security": [{}, {"token": []}],
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
