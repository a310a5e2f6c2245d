"""Rows out as JSON lines, CSV or xlsx, in pieces, with every comment staying text."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from replyguard_detector.files.limits import FileError

Row = dict[str, Any]

# A spreadsheet would run these as formulas. Apostrophes before them get one more, to be reversible.
FORMULA = re.compile(r"'*(\s*[=+@-]|[\t\r])")
CELL_CHARACTERS = 32_767
# A spreadsheet keeps 15 digits of a number.
LARGEST_NUMBER = 10**15 - 1
SHEET_ROWS = 1_048_575
ROWS_A_PIECE = 500


def _encoded(text: str) -> bytes:
    # In JSON, the escape that this gives a lone surrogate is the right one.
    return text.encode(errors="backslashreplace")


def _cell(value: object) -> str | float | None:
    if isinstance(value, bool | dict | list):
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return ", ".join(value)
        return json.dumps(value, ensure_ascii=False)
    return value if value is None or isinstance(value, int | float) else str(value)


def without_guard(cell: str) -> str:
    """Undo the apostrophe of `as_csv`, in a cell whose carriage returns were read as line feeds."""
    return cell[1:] if cell.startswith("'") and (FORMULA.match(cell) or cell.startswith("'\n")) else cell


def _pieces(rows: Iterable[Row]) -> Iterator[list[Row]]:
    rows = iter(rows)
    return iter(lambda: list(islice(rows, ROWS_A_PIECE)), [])


def as_jsonl(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for piece in _pieces(rows):
        text = "".join([f"{encode(row)}\n" for row in piece])
        # Many readers of lines also split at these.
        yield _encoded(re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text))


def as_csv(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    def lines(table: Iterable[Iterable[object]]) -> bytes:
        buffer = io.StringIO()
        csv.writer(buffer).writerows(
            [
                f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
                for cell in map(_cell, row)
            ]
            for row in table
        )
        return _encoded(buffer.getvalue())

    yield lines([columns])
    for piece in _pieces(rows):
        yield lines(map(row.get, columns) for row in piece)


def as_xlsx(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    def add_sheet(workbook: Workbook) -> Any:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.write_string(0, column, name)
        return sheet

    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True}) as workbook:
            sheet, line = add_sheet(workbook), 0
            for row in rows:
                if line == SHEET_ROWS:
                    sheet, line = add_sheet(workbook), 0
                line += 1
                for column, name in enumerate(columns):
                    _write_cell(sheet, line, column, _cell(row.get(name)), name)
        file.seek(0)
        yield from iter(partial(file.read, 2**16), b"")


def _write_cell(sheet: Any, line: int, column: int, cell: str | float | None, name: str) -> None:
    if cell is None:
        return
    if not isinstance(cell, str) and abs(cell) <= LARGEST_NUMBER:
        sheet.write_number(line, column, cell)
        return
    text = _encoded(str(cell)).decode()
    if len(text.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
        raise FileError(
            f"The {name!r} of row {line + 1} is longer than the {CELL_CHARACTERS:,} characters "
            "that Excel holds in a cell. Choose CSV or JSON lines."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(line, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(line, column, text)


WRITERS = {"jsonl": as_jsonl, "csv": as_csv, "xlsx": as_xlsx}


def as_saved_file(pieces: Iterable[bytes], file_format: str) -> Iterator[bytes]:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte order mark, which would upset a pipe."""
    pieces = iter(pieces)
    # A workbook is whole by its first piece, so a refusal comes before any file or download begins.
    return chain([codecs.BOM_UTF8] * (file_format == "csv"), [next(pieces, b"")], pieces)
