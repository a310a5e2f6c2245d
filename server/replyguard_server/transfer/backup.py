"""A backup is a zip file that holds a consistent copy of the database, and the key to its secrets."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import make_url

from replyguard_detector.errors import ReplyguardError
from replyguard_server.settings import SECRET_KEY_FILE, Settings

SQLITE_COPY = "replyguard.db"
POSTGRES_DUMP = "replyguard.pgdump"


def write_backup(settings: Settings, target: Path) -> None:
    if target.exists():
        raise ReplyguardError(f"{target} exists already. Choose another name.")
    if settings.uses_sqlite and not _sqlite_file(settings).exists():
        raise ReplyguardError(f"There is no database in {settings.home}. Check REPLYGUARD_HOME.")
    target.parent.mkdir(parents=True, exist_ok=True)
    # Made beside the target and then renamed, so that an interrupted backup never looks like a whole one.
    with TemporaryDirectory(dir=target.parent) as folder:
        copy, draft = Path(folder, _database_member(settings)), Path(folder, "backup.zip")
        if settings.uses_sqlite:
            with closing(sqlite3.connect(_sqlite_file(settings))) as database:
                database.execute("VACUUM INTO ?", [str(copy)])
        else:
            _run_postgres_tool(settings, "pg_dump", "--format=custom", f"--file={copy}")
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, copy.name)
            archive.writestr(SECRET_KEY_FILE, settings.key)
        draft.rename(target)


def restore_backup(settings: Settings, source: Path) -> None:
    """Only into an empty home or database, so that a restore never destroys anything."""
    if settings.uses_sqlite and _sqlite_file(settings).exists():
        raise ReplyguardError(
            f"{_sqlite_file(settings)} exists already. Move its folder aside, or set another REPLYGUARD_HOME."
        )
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.home) as folder:
        try:
            with ZipFile(source) as archive:
                key_file = Path(archive.extract(SECRET_KEY_FILE, folder))
                copy = Path(archive.extract(_database_member(settings), folder))
        except (BadZipFile, KeyError):
            raise ReplyguardError(
                f"{source} is damaged, or is no backup of this kind of database. "
                "Check the file and REPLYGUARD_DATABASE_URL."
            ) from None
        if settings.secret_key is None:
            key_file.chmod(0o600)
            key_file.replace(settings.home / SECRET_KEY_FILE)
        elif settings.key != key_file.read_text():
            raise ReplyguardError(
                f"The backup has another key. Set REPLYGUARD_SECRET_KEY to the one in its {SECRET_KEY_FILE}."
            )
        if settings.uses_sqlite:
            shutil.move(copy, _sqlite_file(settings))
        else:
            _run_postgres_tool(settings, "pg_restore", "--single-transaction", "--no-owner", str(copy))


def _database_member(settings: Settings) -> str:
    return SQLITE_COPY if settings.uses_sqlite else POSTGRES_DUMP


def _sqlite_file(settings: Settings) -> Path:
    return Path(make_url(settings.database).database or "")


def _run_postgres_tool(settings: Settings, tool: str, *arguments: str) -> None:
    if shutil.which(tool) is None:
        raise ReplyguardError(f"{tool} is not installed. Install PostgreSQL's client programs.")
    url = make_url(settings.database)
    # Other users of the machine can read a command line, but not its environment.
    password = {"PGPASSWORD": url.password} if url.password else {}
    address = url._replace(drivername="postgresql", password=None).render_as_string()
    result = subprocess.run(
        [tool, "--no-password", f"--dbname={address}", *arguments],
        env={**os.environ, **password},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        cause = result.stderr.strip().partition("\n")[0]
        raise ReplyguardError(f"{cause}. The database must be running, and empty for a restore.")
