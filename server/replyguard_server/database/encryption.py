"""Secrets at rest: encrypted with a key derived from the installation's own."""

from base64 import urlsafe_b64encode
from contextlib import suppress

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from sqlalchemy import delete, select, update

from replyguard_detector.errors import ReplyguardError
from replyguard_server.database import db
from replyguard_server.database.transactions import transaction
from replyguard_server.settings import current_settings
from replyguard_server.tables.alerts import AlertSettings
from replyguard_server.tables.channels import Connection
from replyguard_server.tables.installation import StoredSecret


class WrongSecretKeyError(ReplyguardError):
    pass


def _cipher() -> Fernet:
    # Changing `info` would make every stored secret unreadable.
    derivation = HKDF(SHA256(), length=32, salt=None, info=b"replyguard vault")
    return Fernet(urlsafe_b64encode(derivation.derive(current_settings().key.encode())))


def encrypt(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def decrypt(ciphertext: str) -> str:
    try:
        return _cipher().decrypt(ciphertext).decode()
    except InvalidToken:
        raise WrongSecretKeyError(
            "A stored secret was encrypted with another key. "
            "Restore the earlier REPLYGUARD_SECRET_KEY, or enter the secret again."
        ) from None


def read_secret(name: str) -> str | None:
    ciphertext = db.session.scalar(select(StoredSecret.ciphertext).filter_by(name=name))
    return ciphertext and decrypt(ciphertext)


@transaction()
def write_secret(name: str, secret: str | None) -> None:
    """Store the secret, or forget it when None."""
    db.session.execute(delete(StoredSecret).filter_by(name=name))
    if secret is not None:
        db.session.add(StoredSecret(name=name, ciphertext=encrypt(secret)))


def key_fits() -> bool:
    """False if secrets are stored and the key opens none of them."""
    columns = (StoredSecret.ciphertext, Connection.ciphertext, AlertSettings.ciphertext)
    ciphertexts = [each for column in columns for each in db.session.scalars(select(column)) if each]
    # Reading a missing key would generate one, which a backup would then take for the right one.
    if current_settings().has_key:
        for ciphertext in ciphertexts:
            with suppress(WrongSecretKeyError):
                decrypt(ciphertext)
                return True
    return not ciphertexts


@transaction()
def forget_secrets() -> None:
    db.session.execute(delete(StoredSecret))
    db.session.execute(delete(Connection))
    db.session.execute(update(AlertSettings).values(ciphertext=None))
