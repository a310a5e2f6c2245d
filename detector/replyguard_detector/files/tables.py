"""Finds the header in a grid of cells, and names the cells below it."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from replyguard_detector.files.columns import KNOWN_NAMES, find_columns, plain, text_candidates
from replyguard_detector.files.limits import MAX_COLUMNS, FileError
from replyguard_detector.files.reading import OptionNeededError, Reading
from replyguard_detector.files.records import Rows

# Titles and export details may stand above the header.
HEADER_SEARCH_ROWS = 30
NUMBER = re.compile(r"[\d.,]+")

Grid = Sequence[Sequence[str]]


class Header(NamedTuple):
    position: int
    names: list[str]
    # How many of the names are usual ones.
    known: int


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def _width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def find_header(top: Grid, text_column: str | None) -> Header | None:
    """The first row that names a text column, as a comment may be the word "Comment". Titles come last."""
    usual = {*KNOWN_NAMES, plain(text_column or "text")}
    widths = [_width(cells) for cells in top]
    ranked = []
    for position, cells in enumerate(top):
        names = [cell.strip() for cell in cells[: MAX_COLUMNS + 1]]
        has_number = any(map(NUMBER.fullmatch, names))
        # In a table without a header, the rows above such a comment are as wide as it is.
        if not text_candidates(names, text_column) or (has_number and widths[position] in widths[:position]):
            continue
        known = len({plain(name) for name in names} & usual)
        below = [width for width in widths[position + 1 :] if width]
        spans_the_rows = 2 * sum(width > widths[position] for width in below) <= len(below)
        heads_one_column = widths[position : position + 2] == [1, 1]
        is_title = known == 1 and "comments" in map(plain, names) and not heads_one_column
        ranked.append(((has_number, not spans_the_rows, is_title), Header(position, names, known)))
    return min(ranked)[1] if ranked else None


def first_fields(top: Grid) -> dict[str, str]:
    """The likely header's names, each with its first value, for a table that has no usual text column."""
    counts = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    position = next(position for position, count in enumerate(counts) if 2 * count > max(counts))
    below = next((cells for cells in top[position + 1 :] if not is_blank(cells)), [])
    return {
        name.strip(): cell for name, cell in zip_longest(top[position], below, fillvalue="") if name.strip()
    }


def name_cells(rows: Iterable[Sequence[str]], header: Header, reading: Reading, sheet: str = "") -> Rows:
    """`sheet` ends each row's place, as in " of sheet 'June'"."""
    text_name, *rivals = text_candidates(header.names, reading.text_column)
    if text_name in rivals:
        raise FileError(f"Row {header.position + 1}{sheet}: two columns are named {text_name!r}. Rename one.")
    if rivals:
        raise OptionNeededError(
            f"Row {header.position + 1}{sheet}: both {text_name!r} and {rivals[0]!r} could hold the text.",
            "text_column",
            dict.fromkeys([text_name, *rivals], ""),
        )
    if len(header.names) > MAX_COLUMNS:
        raise FileError(f"Row {header.position + 1}{sheet} has over {MAX_COLUMNS:,} columns. Remove some.")
    text_position = header.names.index(text_name)
    names = _distinct(header.names)
    columns = find_columns(tuple(names), reading.text_column)
    id_name = columns.id if columns else None
    unnamed = [name for name, given in zip(names, header.names, strict=True) if not given]

    for number, cells in enumerate(rows, 1):
        if number == header.position + 1 or is_blank(cells):
            continue
        place = f"Row {number}{sheet}"
        if number <= header.position:
            reading.note(f"The rows above the header in row {header.position + 1}{sheet} were skipped.")
            continue
        if len(cells) <= text_position or not is_blank(cells[len(names) :]):
            raise wrong_cell_count(place, len(cells), header)
        fields = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
        if len(names) > 1 and fields[text_name] == text_name and list(fields.values()) == header.names:
            reading.note(f"{place} repeats the header, and was skipped.")
        elif not fields[text_name].strip() and _is_about_the_table(fields, id_name):
            reading.note(f"{place} holds no comment, and was skipped.")
        else:
            for name in unnamed:
                if not fields[name].strip():
                    del fields[name]
            yield place, fields


def wrong_cell_count(place: str, count: int, header: Header) -> FileError:
    return FileError(
        f"{place} has {count} cell{'s' * (count != 1)} where the header has {len(header.names)}. "
        "Put double quotes around text that holds a separator or a line break."
    )


def _is_about_the_table(fields: dict[str, str], id_name: str | None) -> bool:
    """A row of totals or of units, as opposed to a comment that has only a picture."""
    lacks_id = id_name is not None and not fields[id_name].strip()
    return lacks_id or any(plain(cell) in ("total", "totals", "grandtotal") for cell in fields.values())


def _distinct(names: list[str]) -> list[str]:
    distinct: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while not name or name in distinct:
            name = f"{name or 'column'}_{number}"
        distinct[name] = None
    return list(distinct)
