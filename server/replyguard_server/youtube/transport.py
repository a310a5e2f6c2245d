"""Sends one request with google-api-python-client, and turns its failures into ours."""

import json
import logging
from functools import cache
from threading import local
from typing import Any

import httplib2
import orjson
import requests
from google.auth.credentials import Credentials
from google.auth.exceptions import RefreshError, TransportError
from google_auth_httplib2 import AuthorizedHttp
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError
from googleapiclient.model import JsonModel

from replyguard_server.settings import current_settings
from replyguard_server.youtube.errors import AuthError, UnreachableError, classify, read_reasons
from replyguard_server.youtube.resources import Resource

TIMEOUT_SECONDS = 20

# The library logs addresses, which hold the API key.
logging.getLogger("googleapiclient").setLevel(logging.ERROR)

# A session is not thread-safe.
_per_thread = local()


class _Http:
    """Stands in for httplib2, so that calls follow the same proxy and certificate settings as OAuth does."""

    def __init__(self) -> None:
        self.session = requests.Session()
        # Otherwise a .netrc file could replace the token.
        self.session.auth = lambda request: request

    def request(
        self, uri: str, method: str = "GET", body: Any = None, headers: Any = None, **_: Any
    ) -> tuple[httplib2.Response, bytes]:
        answer = self.session.request(method, uri, data=body, headers=headers, timeout=TIMEOUT_SECONDS)
        return httplib2.Response({**answer.headers, "status": answer.status_code}), answer.content


class _FastJson(JsonModel):  # type: ignore[misc]
    def deserialize(self, content: bytes) -> Any:
        try:
            return orjson.loads(content)
        except orjson.JSONDecodeError:
            # orjson refuses the half of an emoji that a cut-off comment can end with.
            return json.loads(content)


@cache
def _collection(name: str, api_url: str | None) -> Any:
    """Building takes longer than a request, and the result holds no credentials, so it is shared."""
    options = {"api_endpoint": api_url} if api_url else None
    service = build("youtube", "v3", http=_Http(), model=_FastJson(), client_options=options)
    return getattr(service, name)()


def send(method: str, credentials: Credentials | None, **parameters: Any) -> Resource:
    collection, verb = method.split(".")
    request = getattr(_collection(collection, current_settings().youtube_api_url), verb)(**parameters)
    if not hasattr(_per_thread, "http"):
        _per_thread.http = _Http()
    http = AuthorizedHttp(credentials, _per_thread.http) if credentials else _per_thread.http
    try:
        return dict(request.execute(http=http))
    except HttpError as error:
        raise classify(error.status_code, *read_reasons(error.content)) from None
    except RefreshError as error:
        # Only a refusal in OAuth's own form condemns a token: a proxy's error page does not.
        answer = error.args[-1]
        if not error.retryable and isinstance(answer, dict) and "error" in answer:
            raise AuthError(str(answer["error"])) from None
        cause = "the sign-in could not be renewed"
    except requests.exceptions.ProxyError:
        cause = "the proxy does not let the request through"
    except (OSError, TransportError) as error:
        # The error's own text holds the address, and with it the key.
        cause = type(error).__name__
    except (ValueError, TypeError):
        cause = "the answer is not JSON"
    remedy = " and REPLYGUARD_YOUTUBE_API_URL" if current_settings().youtube_api_url else ""
    raise UnreachableError(f"Cannot reach YouTube ({cause}). Check the network connection{remedy}.")
