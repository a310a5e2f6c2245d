"""Reads the parameters of a call, which arrive in the query or, for a long GET, in a form body."""

from flask import request

from replyguard.standin.errors import ApiError

MAX_IDS = 50


def listed(name: str) -> list[str]:
    return [item for value in request.values.getlist(name) for item in value.split(",") if item]


def ids() -> list[str]:
    if len(found := listed("id")) > MAX_IDS:
        raise ApiError("invalidParameter")
    return found


def only_filter(*names: str) -> str:
    given = [name for name in names if name in request.values]
    if len(given) != 1:
        raise ApiError("incompatibleParameters" if given else "missingRequiredParameter")
    if given == ["id"] and {"maxResults", "pageToken", "order"} & set(request.values):
        raise ApiError("incompatibleParameters")
    return given[0]


def page_size(default: int, most: int) -> int:
    size = request.values.get("maxResults", default, type=int)
    if not 1 <= size <= most:
        raise ApiError("invalidParameter")
    return size
