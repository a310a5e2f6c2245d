"""From a file's bytes to rows of named fields, whatever its format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import IO

import chardet

from replyguard_detector.files import delimited, json_files
from replyguard_detector.files.limits import MAX_DOCUMENT_CHARACTERS, MEGABYTE, FileError, check_expansion
from replyguard_detector.files.records import Rows

GZIP, ZIP, OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SAMPLE_BYTES = 200_000
# What editors and spreadsheets save. The near twins of cp1252 would win by chance on English text.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "mac-roman"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
JSON_START = re.compile(r'\s*(\{\s*"|\[\s*(\{|"[^\n]*",|\]\s*$))')


def read_rows(file: IO[bytes], name: str, text_column: str | None) -> Rows:
    """The file must be seekable. Its name only hints at the format."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    start = file.read(4)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if start.startswith(GZIP):
        with TemporaryFile() as unpacked:
            _unpack(file, size, unpacked)
            yield from read_rows(unpacked, name, text_column)
    elif start == ZIP:
        from replyguard_detector.files.workbooks import read_workbook  # openpyxl is slow to import.

        yield from read_workbook(file, size, text_column)
    elif start == OLD_OFFICE:
        raise FileError(
            "This is an old .xls or a password-protected workbook. Save it as plain .xlsx or CSV."
        )
    else:
        yield from _read_text(TextFile(file), suffix, text_column)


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

    def __init__(self, file: IO[bytes]) -> None:
        blocks = iter(partial(file.read, SAMPLE_BYTES), b"")
        first = next(blocks, b"")
        # Plain ASCII says nothing about the encoding of what follows it.
        sample = next((block for block in chain([first], blocks) if not block.isascii()), first)
        encoding = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="utf-8")["encoding"]
        self._stream = io.TextIOWrapper(file, encoding or "utf-8", errors="surrogateescape")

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
            raise FileError(
                f"Line {number or 1} is not {self._stream.encoding} text. Save the file as UTF-8."
            ) from None


def _read_text(lines: TextFile, suffix: str, text_column: str | None) -> Rows:
    start = "".join(line[:1000] for _, line in zip(range(5), filter(str.strip, lines), strict=False))
    unnamed_json = not suffix and start.lstrip().startswith("{")
    if suffix in (".json", ".jsonl", ".ndjson") or unnamed_json or JSON_START.match(start):
        return json_files.read_json(lines)
    return delimited.read_delimited(lines, text_column, must_be_table=suffix in (".csv", ".tsv", ".tab"))
