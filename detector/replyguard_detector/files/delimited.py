"""CSV, TSV and plain text."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from replyguard_detector.files.columns import missing_text_column, text_candidates
from replyguard_detector.files.limits import MAX_CELL_CHARACTERS, FileError
from replyguard_detector.files.reading import Reading
from replyguard_detector.files.records import Rows
from replyguard_detector.files.tables import (
    HEADER_SEARCH_ROWS,
    Header,
    find_header,
    first_fields,
    is_blank,
    name_cells,
    wrong_cell_count,
)
from replyguard_detector.files.writing import without_guard

# Tab comes first, so that a table of one column keeps the commas in its comments.
DELIMITERS = "\t,;|"
# Only a table that Replyguard wrote has these.
OUR_COLUMNS = {"own_score", "abusive", "review", "unchecked"}

csv.field_size_limit(MAX_CELL_CHARACTERS)


def read_delimited(lines: Iterable[str], reading: Reading, *, must_be_table: bool) -> Rows:
    """The lines are read more than once."""
    text_column = reading.text_column
    must_be_table = must_be_table or text_column is not None
    tops = {delimiter: _top_rows(lines, delimiter) for delimiter in DELIMITERS}
    headers = {
        delimiter: header
        for delimiter, top in tops.items()
        if (header := find_header(top, text_column)) and (must_be_table or _is_a_table(top, header))
    }
    if headers:
        delimiter = max(headers, key=lambda delimiter: _likelihood(tops[delimiter], headers[delimiter]))
        header = headers[delimiter]
        rows = _unslipped(_cells(lines, delimiter, header, must_be_table), header, reading)
        if OUR_COLUMNS.issubset(header.names):
            rows = (list(map(without_guard, cells)) for cells in rows)
        return name_cells(rows, header, reading)

    if must_be_table and not all(map(is_blank, tops[","])):
        filled = [top for top in tops.values() if not all(map(is_blank, top))]
        raise missing_text_column(max(map(first_fields, filled), key=len), text_column)
    return _one_comment_a_line(lines)


def _top_rows(lines: Iterable[str], delimiter: str) -> list[list[str]]:
    top: list[list[str]] = []
    # Reading the whole table reports a broken row, with its number.
    with suppress(csv.Error):
        top.extend(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_SEARCH_ROWS))
    return top


def _fits_the_rows(top: list[list[str]], header: Header) -> bool:
    below = [cells for cells in top[header.position + 1 :] if not is_blank(cells)]
    return 2 * sum(len(cells) == len(header.names) for cells in below) > len(below)


def _likelihood(top: list[list[str]], header: Header) -> tuple[int, ...]:
    width = len(header.names)
    return width > 1 and _fits_the_rows(top, header), header.known, -header.position, width


def _is_a_table(top: list[list[str]], header: Header) -> bool:
    """In plain text, a line such as "like, comment, subscribe" is a comment."""
    if len(header.names) == 1:
        return all(map(is_blank, top[: header.position]))
    return _fits_the_rows(top, header) or header.known > 1


def _unslipped(rows: Iterator[list[str]], header: Header, reading: Reading) -> Iterator[list[str]]:
    """An unquoted comma pushes the rest of a comment into the next cell. An empty last cell hides that."""
    width = len(header.names)
    after_text = header.names.index(text_candidates(header.names, reading.text_column)[0]) + 1
    counts: Counter[int] = Counter()
    # By their count of cells, the first rows with something after the text, and with a space before it.
    filled: dict[int, int] = {}
    going_on: dict[int, int] = {}
    for number, cells in enumerate(rows, 1):
        if number > header.position + 1 and not is_blank(cells):
            counts[len(cells)] += 1
            if not is_blank(cells[after_text:]):
                filled.setdefault(len(cells), number)
                if cells[after_text].startswith(" ") and cells[after_text].strip():
                    going_on.setdefault(len(cells), number)
        yield cells

    for count, number in filled.items():
        # Some programs end every row with a separator.
        is_usual = counts[count] > max(counts.total() / 2, 1)
        if count > width and (count in going_on or not is_usual):
            raise wrong_cell_count(f"Row {going_on.get(count, number)}", count, header)
    for number in going_on.values():
        problem = f"Row {number}: The comment may go on in the next cell."
        if len(counts) > 1:
            raise FileError(f"{problem} Put double quotes around text that holds a separator.")
        reading.note(f"{problem} If so, put double quotes around it.")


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
