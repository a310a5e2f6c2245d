"""Accounts and their passwords."""

from unicodedata import normalize

from sqlalchemy import delete, select
from werkzeug.security import check_password_hash, generate_password_hash

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db, storable, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.accounts import Account, SignIn

LONGEST_NAME = 60
SHORTEST_PASSWORD = 10


class UnusableNameError(ReplyguardError):
    pass


def name_key(name: str) -> str:
    return " ".join(normalize("NFKC", storable(name)).casefold().split())


def find_account(name: str) -> Account | None:
    return db.session.scalar(select(Account).filter_by(name_key=name_key(name)))


def find_owner() -> Account | None:
    return db.session.scalar(select(Account).where(Account.is_owner))


@transaction()
def create_account(name: str, password: str, *, is_owner: bool = False) -> Account:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise UnusableNameError(f"Choose a name of 1 to {LONGEST_NAME} visible characters.")
    new = upsert(Account).values(
        name=name, name_key=name_key(name), password_hash=_hash(password), is_owner=is_owner
    )
    account: Account | None = db.session.scalar(new.on_conflict_do_nothing().returning(Account))
    if account is None:
        raise UnusableNameError(
            "This installation already has an owner." if is_owner else "That name is taken. Choose another."
        )
    return account


def authenticate(name: str, password: str) -> Account | None:
    account = find_account(name)
    if account is None:
        # Take as long as for a wrong password, so that timing does not tell which names exist.
        generate_password_hash(password)
        return None
    return account if check_password_hash(account.password_hash, normalize("NFKC", password)) else None


@transaction()
def set_password(account: Account, password: str) -> None:
    """Change the password, and sign the account out everywhere."""
    account.password_hash = _hash(password)
    db.session.execute(delete(SignIn).filter_by(account_id=account.id))


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise ReplyguardError(f"That password is too short. Use at least {SHORTEST_PASSWORD} characters.")
    return generate_password_hash(normalize("NFKC", password))
