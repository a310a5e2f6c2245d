"""The tokens behind connect links. Only their hashes are kept."""

from sqlalchemy import bindparam, delete, select

from replyguard_server.accounts.tokens import hash_token, new_token
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.connect_links import ConnectLink

_LINK_BY_HASH = select(ConnectLink.id).where(ConnectLink.token_hash == bindparam("token_hash"))


@transaction()
def issue_token(name: str) -> str:
    token = new_token()
    db.session.add(ConnectLink(name=name, token_hash=hash_token(token)))
    return token


def is_valid(token: str) -> bool:
    # Not through the session, which would hold its connection for as long as the scoring takes.
    with db.engine.connect() as connection:
        return connection.scalar(_LINK_BY_HASH, {"token_hash": hash_token(token)}) is not None


def connect_links() -> list[ConnectLink]:
    return list(db.session.scalars(select(ConnectLink).order_by(ConnectLink.id.desc())))


@transaction()
def revoke(link_id: int) -> None:
    db.session.execute(delete(ConnectLink).filter_by(id=link_id))
