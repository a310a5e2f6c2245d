"""Google's OAuth endpoints: consent, the exchange of a code, and revocation."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
from google.oauth2.credentials import Credentials
from google_auth_oauthlib.flow import Flow
from oauthlib.oauth2 import InvalidClientError, OAuth2Error, UnauthorizedClientError

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import encryption
from replyguard_server.settings import current_settings

SCOPE = "https://www.googleapis.com/auth/youtube.force-ssl"
CLIENT_SECRET_NAME = "oauth_client"
TIMEOUT_SECONDS = 20
PRIVATE_DOMAINS = (".local", ".lan", ".home", ".internal", ".localhost")


@dataclass(frozen=True)
class OAuthClient:
    client_id: str
    client_secret: str = field(repr=False)


@dataclass(frozen=True)
class Grant(OAuthClient):
    """A refresh token works only with the client that it was issued to, so they are kept together."""

    refresh_token: str = field(repr=False)

    def credentials(self) -> Credentials:
        return Credentials(None, token_uri=_endpoint("/token"), **asdict(self))  # type: ignore[no-untyped-call]


class Attempt(NamedTuple):
    """What the browser's session keeps between leaving for Google and coming back."""

    state: str
    code_verifier: str
    redirect_uri: str


def _endpoint(path: str, google: str = "https://oauth2.googleapis.com") -> str:
    return (current_settings().youtube_api_url or google) + path


def google_allows(redirect_uri: str) -> bool:
    """Google sends people back only to this computer, or over HTTPS to a public domain name."""
    parts = urlsplit(redirect_uri)
    host = parts.hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        public = "." in host and not host.endswith(PRIVATE_DOMAINS)
        return host == "localhost" or (parts.scheme == "https" and public)


def saved_client() -> OAuthClient | None:
    try:
        saved = encryption.read_secret(CLIENT_SECRET_NAME)
    except encryption.WrongSecretKeyError:
        return None
    return OAuthClient(**json.loads(saved)) if saved else None


def save_client(client: OAuthClient) -> None:
    if not re.fullmatch(r"[\w.-]+\.apps\.googleusercontent\.com", client.client_id, re.ASCII):
        raise ReplyguardError(
            "That is not a client ID. Copy the one that ends in .apps.googleusercontent.com."
        )
    if not re.fullmatch(r"[!-~]+", client.client_secret):
        raise ReplyguardError("That is not a client secret. Copy it again, without spaces.")
    _check_client(client)
    encryption.write_secret(CLIENT_SECRET_NAME, json.dumps(asdict(client)))


def _check_client(client: OAuthClient) -> None:
    """Google checks the client before the token, so a made-up token tests the client alone."""
    form = {"grant_type": "refresh_token", "refresh_token": "none", **asdict(client)}
    try:
        answer = requests.post(_endpoint("/token"), data=form, timeout=TIMEOUT_SECONDS)
    except requests.RequestException:
        raise ReplyguardError("Google cannot be reached. Check the network and try again.") from None
    if answer.status_code == requests.codes.unauthorized:
        raise ReplyguardError("Google does not accept this client ID and secret. Copy both again.")


def _flow(redirect_uri: str, code_verifier: str | None = None) -> Flow:
    client = saved_client()
    if client is None:
        raise ReplyguardError("There is no OAuth client yet. Enter its ID and secret first.")
    endpoints = {
        "auth_uri": _endpoint("/o/oauth2/v2/auth", "https://accounts.google.com"),
        "token_uri": _endpoint("/token"),
    }
    # oauthlib takes both settings from the environment only. The granted scope is checked in `exchange`.
    os.environ["OAUTHLIB_RELAX_TOKEN_SCOPE"] = "1"
    if endpoints["token_uri"].startswith("http://"):
        os.environ["OAUTHLIB_INSECURE_TRANSPORT"] = "1"
    return Flow.from_client_config(
        {"web": asdict(client) | endpoints},
        [SCOPE],
        redirect_uri=redirect_uri,
        code_verifier=code_verifier,
        autogenerate_code_verifier=True,
    )


def begin(redirect_uri: str) -> tuple[str, Attempt]:
    """Return the address of Google's consent page."""
    flow = _flow(redirect_uri)
    # Without prompt=consent, a repeated sign-in brings no refresh token.
    url, state = flow.authorization_url(access_type="offline", prompt="select_account consent")
    return url, Attempt(state, flow.code_verifier, redirect_uri)


def exchange(attempt: Attempt, answer: Mapping[str, str]) -> Grant:
    """`answer` is the query with which Google sent the browser back."""
    if answer.get("state") != attempt.state:
        raise ReplyguardError("This answer from Google belongs to another sign-in. Connect again.")
    if not (code := answer.get("code")):
        raise ReplyguardError("Access was not allowed at Google, so nothing has changed.")
    flow = _flow(attempt.redirect_uri, attempt.code_verifier)
    try:
        token = flow.fetch_token(code=code, timeout=TIMEOUT_SECONDS)
    except (InvalidClientError, UnauthorizedClientError):
        raise ReplyguardError(
            "Google does not accept the OAuth client. Enter its ID and secret again."
        ) from None
    except (OAuth2Error, ValueError):
        raise ReplyguardError("Google did not complete the sign-in. Connect again.") from None
    except requests.RequestException:
        raise ReplyguardError("Google cannot be reached. Check the network and connect again.") from None
    if SCOPE not in token.get("scope", [SCOPE]) or "refresh_token" not in token:
        raise ReplyguardError(
            "Google gave no permission to moderate. Connect again and allow access to YouTube."
        )
    return Grant(flow.client_config["client_id"], flow.client_config["client_secret"], token["refresh_token"])


def revoke(grant: Grant) -> bool:
    """Return whether the token is now dead. Google answers 400 to one that was dead already."""
    try:
        answer = requests.post(
            _endpoint("/revoke"), data={"token": grant.refresh_token}, timeout=TIMEOUT_SECONDS
        )
    except requests.RequestException:
        return False
    return answer.status_code in (requests.codes.ok, requests.codes.bad_request)
