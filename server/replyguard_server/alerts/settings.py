"""Where a channel's alerts go, and which kinds."""

import hmac
from collections.abc import Collection, Mapping
from itertools import chain, count

from replyguard_detector.errors import ReplyguardError
from replyguard_server import audit
from replyguard_server.alerts.addresses import apprise_address, service_name
from replyguard_server.audit import Actor
from replyguard_server.clock import now
from replyguard_server.database import db, encryption
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.alerts import AlertKind, AlertSettings

MOST_ADDRESSES = 10
DEFAULT_KINDS = [kind for kind in AlertKind if kind is not AlertKind.DIGEST]


def settings_of(channel_id: int) -> AlertSettings:
    """The saved settings, or unsaved defaults."""
    return db.session.get(AlertSettings, channel_id, populate_existing=True) or AlertSettings(
        channel_id=channel_id, ciphertext=None, kinds=DEFAULT_KINDS, quote_text=False, digested_at=now()
    )


def addresses_in(settings: AlertSettings) -> dict[str, str]:
    """Each address, with a name that no other has."""
    try:
        lines = encryption.decrypt(settings.ciphertext).splitlines() if settings.ciphertext else []
    except encryption.WrongSecretKeyError:
        return {}
    addresses: dict[str, str] = {}
    for address, _, name in (line.partition("\t") for line in lines):
        addresses[address] = name or _unused_name(service_name(address), addresses.values())
    return addresses


def _unused_name(name: str, used: Collection[str]) -> str:
    return next(each for each in chain([name], (f"{name} {n}" for n in count(2))) if each not in used)


@transaction()
def add_address(channel_id: int, address: str, actor: Actor, name: str = "") -> None:
    address, settings = apprise_address(address), settings_of(channel_id)
    addresses = addresses_in(settings)
    earlier_name = addresses.pop(address, None)
    if len(addresses) >= MOST_ADDRESSES:
        raise ReplyguardError(f"A channel can have {MOST_ADDRESSES} alert addresses. Remove one first.")
    name = " ".join(name.split()) or earlier_name or service_name(address)
    addresses[address] = _unused_name(name, addresses.values())
    _store_addresses(settings, addresses, actor, f"Added an alert address ({addresses[address]})")


@transaction()
def remove_address(channel_id: int, fingerprint: str, actor: Actor) -> None:
    settings = settings_of(channel_id)
    addresses = addresses_in(settings)
    if address := next((each for each in addresses if fingerprint_of(each) == fingerprint), None):
        name = addresses.pop(address)
        _store_addresses(settings, addresses, actor, f"Removed an alert address ({name})")


@transaction()
def remember_dashboard(channel_id: int, url: str) -> None:
    settings_of(channel_id).dashboard_url = url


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


def _store_addresses(
    settings: AlertSettings, addresses: Mapping[str, str], actor: Actor, summary: str
) -> None:
    lines = "\n".join(map("\t".join, addresses.items()))
    settings.ciphertext = encryption.encrypt(lines) if addresses else None
    # Alerts that no address took go out at once.
    settings.failed_services = settings.last_tried_at = None
    _store(settings, actor, summary)


def _store(settings: AlertSettings, actor: Actor, summary: str) -> None:
    db.session.add(settings)
    audit.record(settings.channel_id, actor, summary)
