from sqlalchemy import select

from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.alerts import Alert, AlertKind, AlertSettings


@transaction()
def raise_alert(
    channel_id: int, kind: AlertKind, key: str, message: str, comment_id: int | None = None
) -> None:
    """Queue an alert if the owner wants its kind, once for each key."""
    wanted = select(AlertSettings.kinds).filter_by(channel_id=channel_id)
    if kind in (db.session.scalar(wanted.where(AlertSettings.ciphertext.is_not(None))) or ()):
        alert = upsert(Alert).values(
            channel_id=channel_id, kind=kind, key=key, message=message, comment_id=comment_id
        )
        db.session.execute(alert.on_conflict_do_nothing())
