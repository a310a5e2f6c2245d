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

Row = dict[str, Any]

# A spreadsheet would run these as formulas.
FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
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
        with Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as workbook:
            sheet, line = add_sheet(workbook), 0
            for row in rows:
                if line == SHEET_ROWS:
                    sheet, line = add_sheet(workbook), 0
                line += 1
                for column, cell in enumerate(map(_cell, map(row.get, columns))):
                    if isinstance(cell, str):
                        sheet.write_string(line, column, _encoded(cell).decode())
                    elif cell is not None:
                        sheet.write_number(line, column, cell)
        file.seek(0)
        yield from iter(partial(file.read, 2**16), b"")


WRITERS = {"jsonl": as_jsonl, "csv": as_csv, "xlsx": as_xlsx}


def as_saved_file(pieces: Iterable[bytes], file_format: str) -> Iterator[bytes]:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte order mark, which would upset a pipe."""
    return chain([codecs.BOM_UTF8] * (file_format == "csv"), pieces)
