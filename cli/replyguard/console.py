"""Files, progress and results at the command line."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click
from tqdm import tqdm

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.files.comment_file import CommentFile
from replyguard_detector.files.writing import as_saved_file


@contextmanager
def open_comments(path: str, text_column: str | None, encoding: str | None = None) -> Iterator[CommentFile]:
    try:
        file = click.open_file(path, "rb")
    except OSError as error:
        raise ReplyguardError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    with file, TemporaryFile() as copy:
        # A pipe cannot be read twice.
        if piped := not file.seekable():
            shutil.copyfileobj(file, copy)
            copy.seek(0)
        comments = CommentFile(copy if piped else file, path, text_column, encoding)
    for note in comments.notes:
        click.echo(note, err=True)
    with closing(comments):
        yield comments


def progress_bar(items: Iterable[Any] | None = None, **options: Any) -> Any:
    """Quick jobs show no bar, and a log gets few updates."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(items, unit=" comments", delay=2, mininterval=interval, leave=False, **options)


def format_for(output: Path | None, formats: Iterable[str], default: str) -> str:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    if suffix in formats:
        return suffix
    if suffix not in ("", "txt", "ndjson"):
        endings = ", ".join(f".{name}" for name in formats)
        raise ReplyguardError(
            f"Cannot write .{suffix} files. End the name in one of {endings}, or give --format."
        )
    return default


def write_results(pieces: Iterable[bytes], file_format: str, output: Path | None) -> None:
    if output is None and file_format == "xlsx" and sys.stdout.isatty():
        raise ReplyguardError("A workbook cannot be shown in a terminal. Give --output FILE.xlsx.")
    pieces = as_saved_file(pieces, file_format) if output else pieces
    with output.open("wb") if output else click.open_file("-", "wb") as file:
        file.writelines(pieces)
        file.flush()
