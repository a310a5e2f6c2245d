"""From a file's bytes to rows of named fields, whatever its format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import IO

from replyguard_detector.files import delimited, json_files
from replyguard_detector.files.encoding import find_encoding
from replyguard_detector.files.limits import MAX_DOCUMENT_CHARACTERS, MEGABYTE, FileError, check_expansion
from replyguard_detector.files.reading import OptionNeededError, Reading
from replyguard_detector.files.records import Rows

GZIP, ZIP, OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# These would pass for plain text, and their markup for comments.
DOCUMENT_START = re.compile(
    rb"(\xef\xbb\xbf)?\s*(%PDF-\d|\{\\rtf1|<!doctype html|<html[\s>]|<\?xml )", re.IGNORECASE
)
JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{|"[^\n]*",|\]\s*$))')


def read_rows(file: IO[bytes], name: str, reading: Reading) -> Rows:
    """The file must be seekable. Its name only hints at the format."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    start = file.read(64)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if start.startswith(GZIP):
        with TemporaryFile() as unpacked:
            _unpack(file, size, unpacked)
            yield from read_rows(unpacked, name, reading)
    elif start.startswith(ZIP):
        from replyguard_detector.files.workbooks import read_workbook  # openpyxl is slow to import.

        yield from read_workbook(file, size, reading)
    elif start.startswith(OLD_OFFICE):
        raise FileError(
            "This is an old .xls or a password-protected workbook. Save it as plain .xlsx or CSV."
        )
    elif DOCUMENT_START.match(start):
        raise FileError(
            "This is a PDF, RTF, HTML or XML file. Save its comments as plain text, CSV or .xlsx."
        )
    else:
        yield from _read_text(TextFile(file, find_encoding(file, reading)), suffix, reading)


def _unpack(file: IO[bytes], size: int, unpacked: IO[bytes]) -> None:
    try:
        with gzip.open(file) as archive:
            while block := archive.read(MEGABYTE):
                if unpacked.tell() == 0 and block.startswith(GZIP):
                    raise FileError("The file is gzipped twice. Unpack it once first.")
                unpacked.write(block)
                check_expansion(size, unpacked.tell())
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise FileError("The gzip archive is damaged or cut short. Download or pack it again.") from None
    unpacked.seek(0)


class TextFile:
    """Lines that can be read more than once."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._stream = io.TextIOWrapper(file, encoding, errors="surrogateescape")

    def __iter__(self) -> Iterator[str]:
        self._stream.seek(0)
        lines = iter(partial(self._stream.readline, MAX_DOCUMENT_CHARACTERS), "")
        number = 0
        try:
            for number, line in enumerate(lines, 1):
                line.encode()  # Fails on the bytes that could not be decoded.
                if len(line) == MAX_DOCUMENT_CHARACTERS:
                    raise FileError(f"Line {number} is over 100 MB. Put each comment on a line of its own.")
                # Files joined with `cat` keep the byte order mark of each part.
                yield line.removeprefix("\ufeff")
        except UnicodeError:
            cause = (
                f"Line {number or 1} is not {self._stream.encoding} text. Correct it, or name the encoding."
            )
            raise OptionNeededError(cause, "encoding") from None


def _read_text(lines: TextFile, suffix: str, reading: Reading) -> Rows:
    start = "".join(line[:1000] for _, line in zip(range(5), filter(str.strip, lines), strict=False))
    unnamed_json = not suffix and start.lstrip().startswith("{")
    if suffix in (".json", ".jsonl", ".ndjson") or unnamed_json or JSON_START.match(start):
        return json_files.read_json(lines, reading.text_column)
    return delimited.read_delimited(lines, reading, must_be_table=suffix in (".csv", ".tsv", ".tab"))
