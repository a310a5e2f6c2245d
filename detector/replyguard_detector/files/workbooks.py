"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from replyguard_detector.files.columns import missing_text_column
from replyguard_detector.files.limits import FileError, check_expansion
from replyguard_detector.files.records import Rows
from replyguard_detector.files.tables import HEADER_SEARCH_ROWS, find_header, is_blank, name_cells

# Its warnings are about styles and features that hold no comments.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(file: IO[bytes], size: int, text_column: str | None) -> Rows:
    try:
        check_expansion(size, sum(member.file_size for member in ZipFile(file).infolist()))
        yield from _read_sheets(openpyxl.load_workbook(file, read_only=True, data_only=True), text_column)
    except (BadZipFile, LookupError, OSError, ParseError, ValueError):
        raise FileError(
            "This is a damaged workbook, or another zip file. Unpack it, or save it as .xlsx or CSV."
        ) from None


def _read_sheets(workbook: Any, text_column: str | None) -> Rows:
    """Read every sheet that has the comments' columns, since a long export goes on over several."""
    tops = {sheet: list(islice(_cells(sheet), HEADER_SEARCH_ROWS)) for sheet in workbook.worksheets}
    headers = {sheet: header for sheet, top in tops.items() if (header := find_header(top, text_column))}
    if not headers:
        filled = [cells for top in tops.values() for cells in top if not is_blank(cells)]
        if filled:
            widest = max(filled, key=len)
            raise FileError(missing_text_column(widest, text_column))
        return

    # Beside a real table, a sheet with only the word "Comments" in a cell holds notes.
    tables = {sheet: header for sheet, header in headers.items() if header.likelihood[0] > 1} or headers
    for sheet, header in tables.items():
        # A sheet's cells cannot slip sideways, so those beyond the header are unnamed columns.
        width = max(map(len, tops[sheet]))
        header = header._replace(names=_padded(header.names, width))
        rows = (_padded(cells, width) for cells in _cells(sheet))
        for place, fields in name_cells(rows, header, text_column):
            yield f"{place} of sheet {sheet.title!r}", fields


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
