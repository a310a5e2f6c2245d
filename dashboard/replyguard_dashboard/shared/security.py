"""The guards around every page: trusted hosts, body size, CSRF, cookies and response headers."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, request
from flask_wtf import CSRFProtect

from replyguard_dashboard.shared.access import login_manager, optional_account
from replyguard_server.accounts.sign_ins import LIFETIME
from replyguard_server.api import is_api_request
from replyguard_server.rate_limits import init_rate_limits
from replyguard_server.settings import Settings, current_settings

LARGEST_FORM_BYTES = 2**20
# Plotly adds its rules through an empty <style> element. This is the hash of the empty string.
EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"

csrf = CSRFProtect()


def init_security(app: Flask) -> None:
    settings: Settings = app.config["SETTINGS"]
    app.config.update(
        # Browsers share cookies between ports, and a demo must not sign anyone out of a real installation.
        SESSION_COOKIE_NAME="replyguard_demo" if settings.demo else "replyguard",
        SESSION_COOKIE_SECURE=settings.public_url is not None,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LIFETIME,
        SESSION_PROTECTION=None,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,
        # Proxies often rewrite Host, which would fail the referrer check. The token is checked regardless.
        WTF_CSRF_SSL_STRICT=False,
    )
    init_rate_limits(app)
    login_manager.init_app(app)
    csrf.init_app(app)
    app.before_request(_check_host)
    app.before_request(_check_form)
    app.after_request(_add_headers)


def is_page_request() -> bool:
    return not is_api_request() and request.blueprint != "health"


def _is_trusted(host: str) -> bool:
    """Refuse names that someone else's DNS could point here. A bare address cannot be rebound."""
    try:
        ip_address(host)
    except ValueError:
        machine = socket.gethostname().lower()
        public = urlsplit(current_settings().public_url or "").hostname
        names = {"localhost", machine, f"{machine}.local", public, current_app.config.get("LISTEN_HOST")}
        return host in names or host.endswith(".localhost")
    return True


def _check_host() -> None:
    if request.blueprint == "health":
        return
    host = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
    if not _is_trusted(host.strip("[]").lower()):
        message = "Replyguard does not know this address. Set REPLYGUARD_PUBLIC_URL to it, and restart."
        if not is_page_request():
            abort(400, message)
        # An error page would show the visitor's channels to whoever owns that name.
        abort(Response(message, 400, mimetype="text/plain"))


def _check_form() -> None:
    if request.endpoint is None or not is_page_request():
        return
    upload_limit = getattr(current_app.view_functions[request.endpoint], "max_upload_bytes", None)
    account = optional_account() if upload_limit else None
    request.max_content_length = upload_limit if account and account.is_owner else LARGEST_FORM_BYTES
    if current_app.config["WTF_CSRF_ENABLED"]:
        csrf.protect()


def _add_headers(response: Response) -> Response:
    if not is_page_request():
        return response
    settings = current_settings()
    # Browsers apply form-action to the redirect that takes the owner to Google's consent page.
    consent_origin = "{0.scheme}://{0.netloc}".format(
        urlsplit(settings.youtube_api_url or "https://accounts.google.com")
    )
    response.headers.update(
        {
            "Content-Security-Policy": (
                f"default-src 'none'; script-src 'self'; style-src 'self' {EMPTY_STYLE}; img-src 'self'; "
                f"connect-src 'self'; form-action 'self' {consent_origin}; "
                "base-uri 'none'; frame-ancestors 'none'"
            ),
            "X-Content-Type-Options": "nosniff",
            "X-DNS-Prefetch-Control": "off",
            "Referrer-Policy": "same-origin",
            "Cross-Origin-Opener-Policy": "same-origin",
        }
    )
    response.headers.setdefault("Cache-Control", "no-store")
    if (settings.public_url or "").startswith("https:"):
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
