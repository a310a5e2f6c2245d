"""Finds the header in a grid of cells, and names the cells below it."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from replyguard_detector.files.columns import KNOWN_NAMES, find_columns, plain, text_candidates
from replyguard_detector.files.limits import MAX_COLUMNS, FileError
from replyguard_detector.files.records import Rows

# Titles and export details may stand above the header.
HEADER_SEARCH_ROWS = 30


class Header(NamedTuple):
    # Greater is likelier.
    likelihood: tuple[int, bool, int]
    position: int
    names: list[str]


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def find_header(top: Sequence[Sequence[str]], text_column: str | None) -> Header | None:
    """A title such as "Comments" looks like a header too, but has fewer known names and a gap below it."""
    headers = []
    for position, (cells, below) in enumerate(zip_longest(top, top[1:], fillvalue=())):
        names = [cell.strip() for cell in cells[: MAX_COLUMNS + 1]]
        if text_candidates(names, text_column):
            known = len(
                {plain(name) for name in names} & {*KNOWN_NAMES, find_columns, plain(text_column or "text")}
            )
            headers.append(Header((known, not is_blank(below), -position), position, names))
    return max(headers, default=None)


def name_cells(rows: Iterable[Sequence[str]], header: Header, text_column: str | None) -> Rows:
    text_name, *rivals = text_candidates(header.names, text_column)
    if rivals:
        raise FileError(
            f"Row {header.position + 1}: both {text_name!r} and {rivals[0]!r} could hold the comments. "
            "Rename one, or choose with --text-column."
        )
    if len(header.names) > MAX_COLUMNS:
        raise FileError(f"Row {header.position + 1} has over {MAX_COLUMNS:,} columns. Remove some.")
    text_position = header.names.index(text_name)
    names = _distinct(header.names)
    id_name = find_columns(tuple(names), text_column).id
    unnamed = [name for name, given in zip(names, header.names, strict=True) if not given]

    for number, cells in enumerate(rows, 1):
        if number <= header.position + 1 or is_blank(cells):
            continue
        if len(cells) <= text_position or not is_blank(cells[len(names) :]):
            raise FileError(
                f"Row {number} has {len(cells)} cells where the header has {len(names)}. "
                "Put double quotes around text that holds a separator or a line break."
            )
        fields = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
        if not fields[text_name].strip() and _is_about_the_table(fields, id_name):
            continue
        for name in unnamed:
            if not fields[name].strip():
                del fields[name]
        yield f"Row {number}", fields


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
