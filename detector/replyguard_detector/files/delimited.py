"""CSV, TSV and plain text."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from replyguard_detector.files.columns import missing_text_column
from replyguard_detector.files.limits import MAX_CELL_CHARACTERS, FileError
from replyguard_detector.files.records import Rows
from replyguard_detector.files.tables import HEADER_SEARCH_ROWS, Header, find_header, is_blank, name_cells

# Tab comes first, so that a table of one column keeps the commas in its comments.
DELIMITERS = "\t,;|"

csv.field_size_limit(MAX_CELL_CHARACTERS)


def read_delimited(lines: Iterable[str], text_column: str | None, *, must_be_table: bool) -> Rows:
    """The lines are read more than once."""
    must_be_table = must_be_table or text_column is not None
    tops = {delimiter: _top_rows(lines, delimiter) for delimiter in DELIMITERS}
    headers = {
        delimiter: header
        for delimiter, top in tops.items()
        if (header := find_header(top, text_column)) and (must_be_table or _is_a_table(top, header))
    }
    if headers:
        delimiter, header = max(headers.items(), key=lambda item: (item[1].likelihood, len(item[1].names)))
        return name_cells(_cells(lines, delimiter, header, must_be_table), header, text_column)

    first_rows = [next((cells for cells in top if not is_blank(cells)), []) for top in tops.values()]
    if must_be_table and any(first_rows):
        widest = max(first_rows, key=len)
        raise FileError(missing_text_column(widest, text_column))
    return _one_comment_a_line(lines)


def _top_rows(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    top: list[list[str]] = []
    # Reading the whole table reports a broken row, with its number.
    with suppress(csv.Error):
        top.extend(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_SEARCH_ROWS))
    return top


def _is_a_table(top: list[list[str]], header: Header) -> bool:
    """In plain text, a line such as "like, comment, subscribe" is a comment."""
    below = [cells for cells in top[header.position + 1 :] if not is_blank(cells)]
    if len(header.names) == 1:
        return all(map(is_blank, top[: header.position]))
    return (
        2 * sum(len(cells) == len(header.names) for cells in below) > len(below) or header.likelihood[0] > 1
    )


def _cells(lines: Iterable[str], delimiter: str, header: Header, quoted: bool) -> Iterator[list[str]]:
    header_cells = next(islice(csv.reader(lines, delimiter=delimiter), header.position, None))
    spaced = len(header_cells) > 1 and header_cells[1].startswith(" ")
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": spaced}
    width = len(header.names)
    if delimiter == "\t" and (width > 1 or not quoted) and _is_unquoted(lines, header):
        dialect["quoting"] = csv.QUOTE_NONE

    number = 0
    try:
        for cells in csv.reader(lines, strict=True, **dialect):
            number += 1
            yield [delimiter.join(cells)] if width == 1 else cells
    except csv.Error as error:
        raise FileError(
            f"Row {number + 1} cannot be read ({error}). "
            "Check its double quotes: a quoted cell ends with one, and those inside it are doubled."
        ) from None


def _is_unquoted(lines: Iterable[str], header: Header) -> bool:
    """Many programs write TSV with no quoting, so that a quote there is just part of the comment."""
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error:
        body = filter(str.strip, islice(lines, header.position, None))
        return all(line.count("\t") == len(header.names) - 1 for line in body)
    return False


def _one_comment_a_line(lines: Iterable[str]) -> Rows:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield f"Line {number}", {"text": line.rstrip("\n")}
