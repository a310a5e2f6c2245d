"""Who may use the API."""

from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, current_app, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from replyguard_server.api import tokens
from replyguard_server.settings import current_settings

EXTENSION_SCHEMES = ("chrome-extension://", "moz-extension://")
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")
CORS_HEADERS = {
    # The star stands for every header but Authorization.
    "Access-Control-Allow-Headers": "*, Authorization",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "7200",
}


@lru_cache
def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _requested_host() -> str | None:
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None


def is_direct_loopback() -> bool:
    """Whether the caller is a program on this machine, talking to a server that nobody else can reach."""
    return (
        current_settings().public_url is None
        and _is_loopback(current_app.config["LISTEN_HOST"])
        and _is_loopback(request.remote_addr)
        # A web page can point a name of its own at 127.0.0.1, but it cannot change the Host header.
        and _is_loopback(_requested_host())
        and not any(map(request.headers.get, PROXY_HEADERS))
    )


def needs_token() -> bool:
    return not (current_settings().open_api or is_direct_loopback())


def _own_origin() -> str | None:
    if public_url := current_settings().public_url:
        return urlsplit(public_url)._replace(path="").geturl()
    return request.host_url.rstrip("/") if is_direct_loopback() else None


def refuse_other_origins() -> None:
    origin = request.origin
    allowed = (_own_origin(), *current_settings().api_origins)
    if origin and not origin.startswith(EXTENSION_SCHEMES) and origin not in allowed:
        raise Forbidden("A web page can use this API only if REPLYGUARD_API_ORIGINS names its origin.")


def allow_named_origins(response: Response) -> Response:
    response.vary.add("Origin")
    if request.origin in current_settings().api_origins:
        response.headers.update(CORS_HEADERS | {"Access-Control-Allow-Origin": request.origin})
    return response


def bearer_token() -> str | None:
    credentials = request.authorization
    return credentials.token if credentials and credentials.type == "bearer" else None


def require_token() -> None:
    if not needs_token():
        return
    if not (token := bearer_token()):
        raise _unauthorized("This server needs a token, sent as 'Authorization: Bearer TOKEN'.")
    if not tokens.is_valid(token):
        raise _unauthorized("This token is unknown or revoked.")


def _unauthorized(cause: str) -> Unauthorized:
    return Unauthorized(
        f"{cause} Ask the server's owner for a connect link.", www_authenticate=WWWAuthenticate("bearer")
    )
