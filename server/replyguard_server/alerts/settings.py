"""Where a channel's alerts go, and which kinds."""

import hmac
import logging
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db, encryption
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.alerts import AlertKind, AlertSettings

if TYPE_CHECKING:
    from apprise import NotifyBase

MOST_ADDRESSES = 10
DEFAULT_KINDS = [kind for kind in AlertKind if kind is not AlertKind.DIGEST]

# Apprise's warnings quote addresses, and it does not always recognise the password in one.
logging.getLogger("apprise").disabled = True


def service_at(address: str) -> "NotifyBase | None":
    # Apprise takes a third of a second to load, and many installations never need it.
    from apprise import Apprise

    return Apprise.instantiate(address)


def settings_of(channel_id: int) -> AlertSettings:
    """The saved settings, or unsaved defaults."""
    return db.session.get(AlertSettings, channel_id, populate_existing=True) or AlertSettings(
        channel_id=channel_id, ciphertext=None, kinds=DEFAULT_KINDS, quote_text=False, digested_at=now()
    )


def addresses_in(settings: AlertSettings) -> list[str]:
    try:
        return encryption.decrypt(settings.ciphertext).splitlines() if settings.ciphertext else []
    except encryption.WrongSecretKeyError:
        return []


def service_name(address: str) -> str:
    """All that is ever shown of an address, since any part of one may be a password."""
    service = service_at(address)
    return str(service.service_name) if service else "Unknown service"


@transaction()
def add_address(channel_id: int, address: str, actor: Actor) -> None:
    address = address.strip()
    if len(address.splitlines()) != 1 or service_at(address) is None:
        raise ReplyguardError(
            "That is not an address that alerts can go to. Write it like one of the examples."
        )
    settings = settings_of(channel_id)
    addresses = list(dict.fromkeys([*addresses_in(settings), address]))
    if len(addresses) > MOST_ADDRESSES:
        raise ReplyguardError(f"A channel can have {MOST_ADDRESSES} alert addresses. Remove one first.")
    _store_addresses(settings, addresses, actor, f"Added an alert address ({service_name(address)})")


@transaction()
def remove_address(channel_id: int, fingerprint: str, actor: Actor) -> None:
    settings = settings_of(channel_id)
    addresses = addresses_in(settings)
    others = [address for address in addresses if fingerprint_of(address) != fingerprint]
    if others != addresses:
        _store_addresses(settings, others, actor, "Removed an alert address")


def fingerprint_of(address: str) -> str:
    """Names an address in a page without giving it away."""
    return hmac.new(current_settings().key.encode(), address.encode(), "sha256").hexdigest()[:16]


@transaction()
def choose_alerts(channel_id: int, kinds: Collection[AlertKind], quote_text: bool, actor: Actor) -> None:
    settings = settings_of(channel_id)
    if AlertKind.DIGEST not in settings.kinds:
        settings.digested_at = now()
    settings.kinds, settings.quote_text = sorted(kinds), quote_text
    _store(settings, actor, "Changed which alerts are sent")


def _store_addresses(settings: AlertSettings, addresses: Sequence[str], actor: Actor, summary: str) -> None:
    settings.ciphertext = encryption.encrypt("\n".join(addresses)) if addresses else None
    settings.failed_services = None
    _store(settings, actor, summary)


def _store(settings: AlertSettings, actor: Actor, summary: str) -> None:
    db.session.add(settings)
    audit.record(settings.channel_id, actor, summary)
