"""The secrets in links and cookies. The database holds only their hashes."""

import hmac
import secrets
from hashlib import sha256

from replyguard_server.settings import current_settings


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def installation_token(purpose: str) -> str:
    """A secret that every process of the installation agrees on, across restarts."""
    return hmac.new(current_settings().key.encode(), f"link: {purpose}".encode(), sha256).hexdigest()[:40]


def is_installation_token(token: str, purpose: str) -> bool:
    return hmac.compare_digest(token.encode(), installation_token(purpose).encode())
