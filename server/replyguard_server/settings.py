"""Typed settings, read from REPLYGUARD_* environment variables and from .env."""

import re
import secrets
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from filelock import FileLock
from flask import current_app, request
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from replyguard_detector.errors import ReplyguardError

DATABASE_FILE = "replyguard.db"
SECRET_KEY_FILE = "secret_key"

WebAddress = Annotated[str, AfterValidator(lambda address: str(HttpUrl(address)).rstrip("/"))]


def _check_origin(address: str) -> str:
    if not re.fullmatch(r"https?://[^/?#@*]+", address):
        raise ValueError("An origin is like https://example.org, with no path and no wildcard")
    return address


Origins = Annotated[
    list[Annotated[WebAddress, AfterValidator(_check_origin)]],
    NoDecode,
    BeforeValidator(lambda given: given.replace(",", " ").split() if isinstance(given, str) else given),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="REPLYGUARD_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    home: Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())] = user_data_path(
        "replyguard", appauthor=False
    )
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    secret_key: SecretStr | None = Field(None, min_length=16)
    public_url: WebAddress | None = None
    model: str | None = None

    youtube_api_key: SecretStr | None = None
    youtube_api_url: WebAddress | None = None
    youtube_daily_quota: int = Field(10_000, gt=0)

    open_api: bool = False
    api_origins: Origins = []
    api_requests_per_minute: int = Field(1200, gt=0)
    heartbeat_url: WebAddress | None = None
    demo: bool = False

    @model_validator(mode="after")
    def require_shared_key(self) -> Self:
        if not self.uses_sqlite and self.secret_key is None:
            raise ValueError(
                "REPLYGUARD_SECRET_KEY is required with a database server. "
                "Set the same long random value for every process"
            )
        return self

    @property
    def database(self) -> str:
        if self.database_url is None:
            return f"sqlite:///{self.home / DATABASE_FILE}"
        return self.database_url.get_secret_value()

    @property
    def uses_sqlite(self) -> bool:
        return self.database.startswith("sqlite")

    @property
    def has_key(self) -> bool:
        return self.secret_key is not None or (self.home / SECRET_KEY_FILE).exists()

    @property
    def key_remedy(self) -> str:
        return f"Set REPLYGUARD_SECRET_KEY as it was before, or put back {self.home / SECRET_KEY_FILE}."

    @cached_property
    def key(self) -> str:
        """The key that signs cookies and encrypts tokens, generated into the home unless one is set."""
        if self.secret_key is not None:
            return self.secret_key.get_secret_value()
        path = self.home / SECRET_KEY_FILE
        with FileLock(self.home / "secret_key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(48))
                draft.replace(path)
        return path.read_text().strip()


def load_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        # pydantic's own text quotes the values, which may be secrets.
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["loc"]:
            cause = f"REPLYGUARD_{str(problem['loc'][0]).upper()} is not valid: {cause}. Correct or unset it"
        raise ReplyguardError(f"{cause}.") from None


def own_address() -> str:
    """The address at which others reach this installation."""
    return current_settings().public_url or request.host_url.rstrip("/")


def current_settings() -> Settings:
    settings: Settings = current_app.config["SETTINGS"]
    return settings
