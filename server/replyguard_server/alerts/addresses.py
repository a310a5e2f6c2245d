"""Reads the addresses that alerts go to."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, urlencode

from replyguard_detector.errors import ReplyguardError

if TYPE_CHECKING:
    from apprise import NotifyBase

# Apprise's warnings quote addresses, and it does not always recognise the password in one.
logging.getLogger("apprise").disabled = True


def service_at(address: str) -> "NotifyBase | None":
    # Apprise takes a third of a second to load, and many installations never need it.
    from apprise import Apprise

    return Apprise.instantiate(address)


def service_name(address: str) -> str:
    """All that is ever shown of an address, since any part of one may be a password."""
    service = service_at(address)
    return str(service.service_name) if service else "Unknown service"


def apprise_address(typed: str) -> str:
    """What the owner typed, in a form that Apprise can send to."""
    address = typed.strip()
    if email := re.fullmatch(r"(?:mailto:)?([^\s@:/]+)@([^\s@:/]+)", address):
        raise ReplyguardError(
            "That is not an address that alerts can go to yet: Replyguard sends e-mail through a mailbox of "
            f"yours, and needs its app password. Write mailtos://{email[1]}:PASSWORD@{email[2]}, and for a "
            "small provider add ?smtp=ITS-MAIL-SERVER."
        )
    if re.match("https?://", address) and service_at(address) is None:
        address = _json_webhook(address)
    if not address.isprintable() or service_at(address) is None:
        raise ReplyguardError(
            "That is not an address that alerts can go to. Write it like one of the examples."
        )
    return address


def _json_webhook(url: str) -> str:
    place, _, query = url.removeprefix("http").partition("?")
    # Apprise passes on the arguments that start with a hyphen, and takes the others for its own options.
    arguments = [(f"-{name}", value) for name, value in parse_qsl(query, keep_blank_values=True)]
    return f"json{place}?{urlencode(arguments, quote_via=quote)}"
