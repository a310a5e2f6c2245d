"""Browser sessions."""

from datetime import timedelta

from sqlalchemy import delete, select

from replyguard_server.accounts.tokens import hash_token, new_token
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.accounts import Account, SignIn

LIFETIME = timedelta(days=30)


@transaction()
def start_sign_in(account: Account) -> str:
    token = new_token()
    db.session.execute(delete(SignIn).where(SignIn.expires_at < now()))
    db.session.add(SignIn(token_hash=hash_token(token), account_id=account.id, expires_at=now() + LIFETIME))
    return token


def signed_in_account(token: str) -> Account | None:
    return db.session.scalar(
        select(Account).join(SignIn).where(SignIn.token_hash == hash_token(token), SignIn.expires_at > now())
    )


@transaction()
def end_sign_in(token: str) -> None:
    db.session.execute(delete(SignIn).filter_by(token_hash=hash_token(token)))
