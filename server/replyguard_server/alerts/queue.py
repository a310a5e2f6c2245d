from urllib.parse import urlencode

from sqlalchemy import select

from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.alerts import Alert, AlertKind, AlertSettings


@transaction()
def raise_alert(
    channel_id: int, kind: AlertKind, key: str, message: str, page: str, comment_id: int | None = None
) -> None:
    """Queue an alert if the owner wants its kind, once for each key. It links to the channel's `page`."""
    wanted = select(AlertSettings.kinds).filter_by(channel_id=channel_id)
    if kind in (db.session.scalar(wanted.where(AlertSettings.ciphertext.is_not(None))) or ()):
        alert = upsert(Alert).values(
            channel_id=channel_id, kind=kind, key=key, message=message, page=page, comment_id=comment_id
        )
        db.session.execute(alert.on_conflict_do_nothing())


def abuse_page(**filters: object) -> str:
    """The abusive comments, newest first. Unlike the queue, this list has those that a rule has held."""
    return "review?" + urlencode(
        {"tab": "abusive"} | {name: value for name, value in filters.items() if value}
    )
