"""A backup is a zip file that holds a consistent copy of the database, and the key to its secrets."""

import os
import shutil
import sqlite3
import subprocess
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import URL, make_url

from replyguard_detector.errors import ReplyguardError
from replyguard_server.clock import now
from replyguard_server.database.compaction import compact_sqlite
from replyguard_server.decisions.restored import suspend_rejections
from replyguard_server.settings import SECRET_KEY_FILE, Settings

SQLITE_COPY = "replyguard.db"
POSTGRES_DUMP = "replyguard.pgdump"


def write_backup(settings: Settings, target: Path) -> None:
    if target.exists():
        raise ReplyguardError(f"{target} exists already. Choose another name.")
    if settings.uses_sqlite and not _sqlite_file(settings).exists():
        raise ReplyguardError(f"There is no database in {settings.home}. Check REPLYGUARD_HOME.")
    if not settings.has_key:
        raise ReplyguardError(f"The secret key is missing, and a backup needs it. {settings.key_remedy}")
    target.parent.mkdir(parents=True, exist_ok=True)
    # Made beside the target and then renamed, so that an interrupted backup never looks like a whole one.
    with TemporaryDirectory(dir=target.parent) as folder:
        copy, draft = Path(folder, _database_member(settings)), Path(folder, "backup.zip")
        if settings.uses_sqlite:
            with closing(sqlite3.connect(_sqlite_file(settings))) as database:
                database.execute("VACUUM INTO ?", [str(copy)])
            # The copy's search index still holds what was erased since the last purge.
            compact_sqlite(copy)
        else:
            _run_postgres_tool(settings, "pg_dump", "--format=custom", f"--file={copy}")
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, copy.name)
            archive.writestr(SECRET_KEY_FILE, settings.key)
        draft.rename(target)


def restore_backup(settings: Settings, source: Path) -> None:
    """Only into an empty home or database, so that a restore never destroys anything."""
    if settings.uses_sqlite:
        _require_no_database(_sqlite_file(settings))
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.home) as folder:
        try:
            with ZipFile(source) as archive:
                key_file = Path(archive.extract(SECRET_KEY_FILE, folder))
                copy = Path(archive.extract(_database_member(settings), folder))
        except (BadZipFile, KeyError, zlib.error):
            raise ReplyguardError(
                f"{source} is damaged, or is no backup of this kind of database. "
                "Check the file and REPLYGUARD_DATABASE_URL."
            ) from None
        if settings.secret_key is None:
            _install_key(key_file, settings.home / SECRET_KEY_FILE)
        elif settings.key != key_file.read_text():
            raise ReplyguardError(
                f"The backup has another key. Set REPLYGUARD_SECRET_KEY to the one in its {SECRET_KEY_FILE}."
            )
        if settings.uses_sqlite:
            suspend_rejections(URL.create("sqlite", database=str(copy)))
            shutil.move(copy, _sqlite_file(settings))
        else:
            _run_postgres_tool(settings, "pg_restore", "--single-transaction", "--no-owner", str(copy))
            suspend_rejections(settings.database)


def _require_no_database(database: Path) -> None:
    """SQLite would apply another database's journal to the restored one, and so corrupt it."""
    for suffix in ("", "-wal", "-shm", "-journal"):
        if (file := Path(f"{database}{suffix}")).exists():
            raise ReplyguardError(
                f"{file} exists already. Move its folder aside, or set another REPLYGUARD_HOME."
            )


def _install_key(key_file: Path, place: Path) -> None:
    """A key that is there may be the only one for a database that was moved aside."""
    if place.exists() and place.read_text().strip() != key_file.read_text():
        place.rename(place.with_suffix(f".replaced-{now():%Y%m%d-%H%M%S}"))
    key_file.chmod(0o600)
    key_file.replace(place)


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
