"""Sends a channel's waiting alerts as one message, with a gap between messages."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

import structlog
from sqlalchemy import select

from replyguard_detector.errors import ReplyguardError
from replyguard_server.alerts.addresses import service_at
from replyguard_server.alerts.settings import addresses_in, settings_of
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.alerts import Alert, AlertKind, AlertSettings
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment

GAP = timedelta(minutes=15)
URGENT_GAP = timedelta(minutes=3)
URGENT = (AlertKind.THREAT, AlertKind.PILE_ON)
# With their links, within Discord's limit of 2,000 characters.
MOST_MESSAGES = 4
LONGEST_LINE = 280
DEFAULT_DASHBOARD = "http://127.0.0.1:8740"
# Chat services make pings and links of @everyone, <!channel> and [text](link), which any stranger can write.
_INERT = str.maketrans(
    {
        "@": "\N{FULLWIDTH COMMERCIAL AT}",
        "<": "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}",
        ">": "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}",
        "[": "(",
        "]": ")",
    }
)

log = structlog.get_logger()


def channel_due() -> int | None:
    query = select(Alert.channel_id, Alert.kind, AlertSettings.last_tried_at).distinct()
    query = query.where(Alert.waiting, AlertSettings.ciphertext.is_not(None))
    rows = db.session.execute(query.join(AlertSettings, AlertSettings.channel_id == Alert.channel_id)).all()
    for channel_id, kind, tried_at in rows:
        if tried_at is None or now() - tried_at >= (URGENT_GAP if kind in URGENT else GAP):
            return channel_id
    return None


def send_waiting(channel_id: int) -> None:
    """Alerts stay waiting until at least one service has taken them."""
    settings = settings_of(channel_id)
    alerts = db.session.scalars(
        select(Alert).filter_by(channel_id=channel_id, waiting=True).order_by(Alert.id)
    ).all()
    wanted = [alert for alert in alerts if alert.kind in settings.kinds]
    addresses = addresses_in(settings)
    if wanted and addresses:
        with transaction():
            settings.last_tried_at = now()
        if len(_deliver(settings, addresses, _compose(wanted, settings))) == len(addresses):
            return
    with transaction():
        for alert in alerts:
            alert.waiting = False


def send_test(channel_id: int) -> None:
    settings = settings_of(channel_id)
    addresses = addresses_in(settings)
    if not addresses:
        raise ReplyguardError("There is nowhere to send alerts yet. Add an address first.")
    lines = ["This is a test. Alerts for this channel will arrive here.", _link(settings, "review")]
    if failed := _deliver(settings, addresses, lines):
        raise ReplyguardError(
            f"The test did not reach {', '.join(failed)}. Check the address and the network."
        )


def _compose(alerts: Sequence[Alert], settings: AlertSettings) -> list[str]:
    """A line and a link for each different message, threats first."""
    groups: dict[tuple[str, str | None], list[Alert]] = {}
    for alert in sorted(alerts, key=lambda alert: list(AlertKind).index(alert.kind)):
        groups.setdefault((alert.message, alert.page), []).append(alert)
    lines = []
    for (message, page), group in list(groups.items())[:MOST_MESSAGES]:
        line = message if len(group) == 1 else f"{message} ({len(group):,} times)"
        if settings.quote_text and (
            text := db.session.scalar(select(StoredComment.text).filter_by(id=group[0].comment_id))
        ):
            line += f" “{text}”"
        lines += [_inert(line), _link(settings, page or "review")]
    if len(groups) > MOST_MESSAGES:
        lines += [f"And {len(groups) - MOST_MESSAGES:,} more.", _link(settings, "review")]
    return lines


def _link(settings: AlertSettings, page: str) -> str:
    dashboard = current_settings().public_url or settings.dashboard_url or DEFAULT_DASHBOARD
    return f"{dashboard}/channels/{settings.channel_id}/{page}"


def _inert(text: str) -> str:
    text = " ".join(text.translate(_INERT).split())
    return text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1] + "…"


def _deliver(settings: AlertSettings, addresses: Mapping[str, str], lines: Sequence[str]) -> list[str]:
    """Return the names of the addresses that did not take the message."""
    from apprise import Apprise, NotifyFormat

    title = _inert(f"Replyguard: {db.session.get_one(Channel, settings.channel_id).title}")
    body = "\n".join(lines)
    failed = [
        name
        for address, name in addresses.items()
        if not Apprise(service_at(address)).notify(body, title, body_format=NotifyFormat.TEXT)
    ]
    if failed:
        log.warning("alert not delivered", channel=settings.channel_id, addresses=failed)
    with transaction():
        settings.failed_services = ", ".join(failed) or None
    return failed
