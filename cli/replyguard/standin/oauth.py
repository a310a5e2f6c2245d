"""Google's consent page, and its token and revocation endpoints."""

from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from secrets import token_urlsafe
from typing import NamedTuple
from urllib.parse import urlencode

from flask import render_template_string, request
from flask.typing import ResponseReturnValue

from replyguard.standin.api import Api
from replyguard_server.audit import Actor
from replyguard_server.tables.channels import Channel
from replyguard_server.youtube.connection import connect
from replyguard_server.youtube.oauth import SCOPE, Grant, OAuthClient, save_client

CONSENT_PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Choose a channel</title>
<link rel="icon" href="data:,">
<h1>Choose a channel</h1>
<p>This page stands in for Google's.</p>
<ul>{% for title, url in choices %}<li><a href="{{ url }}">{{ title }}</a></li>{% endfor %}</ul>
</html>"""


class Code(NamedTuple):
    channel: str
    redirect_uri: str
    challenge: str
    offline: bool


@dataclass
class OAuth:
    api: Api
    client_id: str = "1234567890-standin.apps.googleusercontent.com"
    client_secret: str = "stand-in-secret-for-local-use"
    # What consent grants, whatever was asked for.
    scope: str = SCOPE
    # The channel that each refresh token belongs to.
    refresh_tokens: dict[str, str] = field(default_factory=dict)
    token_requests: int = 0
    _codes: dict[str, Code] = field(default_factory=dict)

    def grant(self, channel: str) -> Grant:
        """What a completed consent for the channel would give."""
        token = token_urlsafe()
        self.refresh_tokens[token] = channel
        return Grant(self.client_id, self.client_secret, token)

    def revoke(self, channel: str) -> None:
        """Revoke the channel's tokens, as happens after seven days in Testing mode."""
        with self.api.lock:
            for tokens in (self.refresh_tokens, self.api.access_tokens):
                for token in [token for token, owner in tokens.items() if owner == channel]:
                    del tokens[token]

    def show_consent(self) -> ResponseReturnValue:
        asked = request.args
        if asked["client_id"] != self.client_id:
            return {"error": "invalid_client"}, 401
        if (asked["response_type"], asked["code_challenge_method"], asked["scope"]) != (
            "code",
            "S256",
            SCOPE,
        ):
            return {"error": "invalid_request"}, 400
        offline = asked.get("access_type") == "offline" and "consent" in asked.get("prompt", "").split()

        def answer(**values: str) -> str:
            return f"{asked['redirect_uri']}?{urlencode({'state': asked['state'], **values})}"

        choices = []
        for channel in self.api.channels.values():
            code = token_urlsafe()
            self._codes[code] = Code(channel.id, asked["redirect_uri"], asked["code_challenge"], offline)
            choices.append((channel.title, answer(code=code)))
        choices.append(("Cancel", answer(error="access_denied")))
        return render_template_string(CONSENT_PAGE, choices=choices)

    def issue_token(self) -> ResponseReturnValue:
        self.token_requests += 1
        form, basic = request.form, request.authorization
        client = (basic.username, basic.password) if basic else (form["client_id"], form["client_secret"])
        if client != (self.client_id, self.client_secret):
            return {"error": "invalid_client"}, 401
        answer = {"token_type": "Bearer", "expires_in": 3599, "scope": self.scope}
        if form["grant_type"] == "refresh_token":
            channel = self.refresh_tokens.get(form["refresh_token"])
        else:
            code = self._codes.pop(form["code"], None)
            proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
            genuine = code and (code.redirect_uri, code.challenge) == (form["redirect_uri"], proof)
            channel = code.channel if code and genuine else None
            if channel and code and code.offline:
                answer["refresh_token"] = self.grant(channel).refresh_token
        if channel is None:
            return {"error": "invalid_grant", "error_description": "Token has been expired or revoked."}, 400
        access_token = token_urlsafe()
        self.api.access_tokens[access_token] = channel
        return answer | {"access_token": access_token}

    def revoke_token(self) -> ResponseReturnValue:
        if channel := (self.refresh_tokens | self.api.access_tokens).get(request.values["token"]):
            self.revoke(channel)
            return {}
        return {"error": "invalid_token"}, 400


def add_routes(api: Api) -> OAuth:
    oauth = OAuth(api)
    api.app.get("/o/oauth2/v2/auth")(oauth.show_consent)
    api.app.post("/token")(oauth.issue_token)
    api.app.post("/revoke")(oauth.revoke_token)
    return oauth


def connect_channel(google: OAuth, channel: Channel, actor_name: str = "Demo") -> None:
    """Connect a stored channel without a browser. Needs an app context, and commits."""
    save_client(OAuthClient(google.client_id, google.client_secret))
    connect(channel, google.grant(str(channel.youtube_id)), Actor(actor_name))
