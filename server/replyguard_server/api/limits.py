"""How much one request, and one caller, may ask for."""

from ipaddress import ip_network

from flask import request

from replyguard_server.api.access import is_direct_loopback
from replyguard_server.rate_limits import limiter
from replyguard_server.settings import current_settings

MAX_BODY_BYTES = 4 * 2**20
MAX_COMMENTS = 500
# Twice YouTube's own limit, since custom emoji are spelled out.
MAX_TEXT_CHARACTERS = 20_000
MAX_FIELD_CHARACTERS = 1_000
MAX_TOTAL_CHARACTERS = 250_000

# A body counts as one request for each 8 KiB, so that large ones cannot take the whole detector.
BYTES_PER_COUNTED_REQUEST = 8 * 2**10
LOOPBACK_RATE_FACTOR = 10


def requests_per_minute() -> int:
    return current_settings().api_requests_per_minute * (LOOPBACK_RATE_FACTOR if is_direct_loopback() else 1)


def request_cost() -> int:
    size = request.content_length or 0
    if size > MAX_BODY_BYTES:
        return 1  # It is refused unread.
    return min(1 + size // BYTES_PER_COUNTED_REQUEST, requests_per_minute())


def caller() -> str:
    """The caller's address. With IPv6, one household has a whole /64 to choose from."""
    if is_direct_loopback():
        return "loopback"
    address = (request.remote_addr or "unknown").removeprefix("::ffff:")
    try:
        return str(ip_network((address, 64), strict=False)) if ":" in address else address
    except ValueError:
        return address


rate_limit = limiter.shared_limit(
    lambda: f"{requests_per_minute()} per minute", scope="api", key_func=caller, cost=request_cost
)
