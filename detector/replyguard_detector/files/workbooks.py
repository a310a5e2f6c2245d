"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils.escape import unescape

from replyguard_detector.files.columns import missing_text_column, text_candidates
from replyguard_detector.files.limits import MEGABYTE, FileError, check_expansion
from replyguard_detector.files.reading import Reading
from replyguard_detector.files.records import Rows
from replyguard_detector.files.tables import (
    HEADER_SEARCH_ROWS,
    find_header,
    first_fields,
    is_blank,
    name_cells,
)

# Its warnings are about styles and features that hold no comments.
warnings.filterwarnings("ignore", module="openpyxl")

NOTES_TITLE = re.compile(r"notes?|read ?me|about|info|summary|cover|metadata|overview", re.IGNORECASE)


def read_workbook(file: IO[bytes], size: int, reading: Reading) -> Rows:
    try:
        archive = ZipFile(file)
        check_expansion(size, sum(member.file_size for member in archive.infolist()))
        load = partial(openpyxl.load_workbook, file, read_only=True)
        yield from _read_sheets(load(data_only=True), load() if _has_formulas(archive) else None, reading)
    except (BadZipFile, LookupError, OSError, ParseError, ValueError):
        raise FileError(
            "This is a damaged workbook, or another zip file. Unpack it, or save it as .xlsx or CSV."
        ) from None


def _has_formulas(archive: ZipFile) -> bool:
    for name in archive.namelist():
        if "worksheets/" in name:
            with archive.open(name) as sheet:
                end = b""
                while block := sheet.read(MEGABYTE):
                    if b"</f>" in end + block:
                        return True
                    end = block[-3:]
    return False


def _read_sheets(workbook: Any, formulas: Any, reading: Reading) -> Rows:
    """Read every sheet that has a text column, since a long export goes on over several."""
    tops = {sheet: list(islice(_cells(sheet), HEADER_SEARCH_ROWS)) for sheet in workbook.worksheets}
    tops = {sheet: top for sheet, top in tops.items() if not all(map(is_blank, top))}
    headers = {
        sheet: found for sheet, top in tops.items() if (found := find_header(top, reading.text_column))
    }
    if tops and not headers:
        raise missing_text_column(max(map(first_fields, tops.values()), key=len), reading.text_column)
    # A sheet of notes may well have the word "Comments" in a cell.
    tables = {
        sheet: header
        for sheet, header in headers.items()
        if header.known > 1 or not NOTES_TITLE.fullmatch(sheet.title)
    } or headers

    for sheet, top in tops.items():
        if sheet not in tables:
            reading.note(f"The sheet {sheet.title!r} has no column of comments, and was skipped.")
            continue
        # A sheet's cells cannot slip sideways, so those beyond the header are unnamed columns.
        width = max(map(len, top))
        header = tables[sheet]._replace(names=_padded(tables[sheet].names, width))
        rows: Iterator[list[str]] = (_padded(cells, width) for cells in _cells(sheet))
        if formulas:
            column = header.names.index(text_candidates(header.names, reading.text_column)[0])
            rows = _with_typed_text(rows, _cells(formulas[sheet.title]), column)
        yield from name_cells(rows, header, reading, f" of sheet {sheet.title!r}")


def _with_typed_text(
    rows: Iterable[list[str]], formulas: Iterable[list[str]], column: int
) -> Iterator[list[str]]:
    """Programs take a comment such as "=) nice" for a formula, whose value is then empty, 0 or an error."""
    for cells, typed in zip(rows, formulas, strict=True):
        if column < len(typed) and cells[column] in ("", "0", *ERROR_CODES):
            cells[column] = typed[column]
        yield cells


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _cells(sheet: Any) -> Iterator[list[str]]:
    # Some programs state a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    for values in sheet.iter_rows(values_only=True):
        cells = [_as_shown(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _as_shown(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case _:
            return str(unescape(str(value))).replace("\r\n", "\n")
