"""What the OpenAPI document says of every route."""

from importlib.metadata import version

from spectree import SpecTree

from replyguard_server.api.schemas import ErrorResponse

ACCESS_ERRORS = {
    "HTTP_401": (ErrorResponse, "The token is missing, unknown or revoked."),
    "HTTP_403": (ErrorResponse, "The request came from a web page whose origin is not allowed."),
    "HTTP_429": (ErrorResponse, "Too many requests. Retry-After gives the seconds to wait."),
}

document = SpecTree(
    "flask",
    title="Replyguard",
    version=version("replyguard"),
    mode="strict",
    security_schemes=[{"name": "token", "data": {"type": "http", "scheme": "bearer"}}],
    security=[{}, {"token": []}],
    naming_strategy=lambda model: model.__name__,
    nested_naming_strategy=lambda _parent, name: name,
    # Spectree lists this status for every route, and its default of 422 is wrong for one without a body.
    validation_error_status=500,
    validation_error_model=ErrorResponse,
)
