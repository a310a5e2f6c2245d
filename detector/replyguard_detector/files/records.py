"""Turns rows of named fields into comments."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from replyguard_detector.files.columns import find_columns
from replyguard_detector.files.limits import MAX_TEXT_CHARACTERS, FileError
from replyguard_detector.verdict import Comment

# Each row comes with its place, such as "Line 7", for messages.
Rows = Iterator[tuple[str, dict[str, Any]]]

YOUTUBE_REPLY_ID = re.compile(r"(Ug[\w-]{18,}|z[\w-]{28,})\.[\w-]+")
# Programs that make a column of numbers with gaps in it write 7 as 7.0.
WHOLE_NUMBER = re.compile(r"(\d+)\.0")
LIST_LITERAL = re.compile(r"""\[\s*(['"]|\]$)""")
NO_PARENT = {"root", "null", "none", "nan", "na"}


class Record(NamedTuple):
    id: str | None
    text: str
    parent_id: str | None
    author: str | None
    author_id: str | None
    video_id: str | None
    video_title: str | None
    time: str | None
    likes: str | None
    place: str
    # The row as it stood in the file.
    fields: dict[str, Any]

    @property
    def comment(self) -> Comment:
        return Comment(self.text, self.id, self.parent_id, self.author, self.video_title)


def read_records(rows: Rows, text_column: str | None) -> Iterator[Record]:
    for number, (place, fields) in enumerate(rows, 1):
        try:
            yield from _records(place, fields, text_column, f"row-{number}")
        except FileError as error:
            raise FileError(f"{place}: {error}") from None


def _records(place: str, fields: dict[str, Any], text_column: str | None, spare_id: str) -> Iterator[Record]:
    columns = find_columns(tuple(fields), text_column)

    def cell(name: str | None) -> str | None:
        value = fields.get(name) if name else None
        return None if value is None or isinstance(value, dict | list) else str(value).strip() or None

    replies = _replies(fields[columns.replies]) if columns.replies else None
    if replies is not None:
        fields = {name: value for name, value in fields.items() if name != columns.replies}
    own_id = cell(columns.id) or (spare_id if replies else None)
    # The paper's data has it in a column of its own.
    time_of_day = cell("time") if columns.time == "date" else None
    record = Record(
        id=own_id,
        text=_text(fields[columns.text], takeout=columns.time == "Comment Create Timestamp"),
        parent_id=find_parent_id(cell(columns.parent_id), own_id),
        author=cell(columns.author),
        author_id=cell(columns.author_id),
        video_id=cell(columns.video_id),
        video_title=cell(columns.video_title),
        time=" ".join(filter(None, [cell(columns.time), time_of_day])) or None,
        likes=cell(columns.likes),
        place=place,
        fields=fields,
    )
    yield record

    for number, reply in enumerate(replies or [], 1):
        given = reply if isinstance(reply, dict) else {columns.text: reply}
        inherited = {
            columns.id or "id": f"{own_id}.{number}",
            columns.parent_id or "parent_id": own_id,
            **{name: fields[name] for name in (columns.video_id, columns.video_title) if name},
        }
        for nested in _records(place, inherited | given, text_column, spare_id):
            yield nested._replace(time=nested.time or record.time)


def _text(value: object, *, takeout: bool) -> str:
    if value is None or isinstance(value, dict | list | bool):
        raise FileError(f"The comment's text is {json.dumps(value)[:40]}. Write it as a string.")
    text = str(value)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise FileError(f"The comment is over {MAX_TEXT_CHARACTERS:,} characters. Split or remove it.")
    return _takeout_text(text) if takeout else text


def _takeout_text(cell: str) -> str:
    try:
        parts = json.loads(f"[{cell}]", strict=False)
        segments = [segment for part in parts for segment in part.get("takeoutSegments", [part])]
        return "".join(segment.get("text", "") for segment in segments)
    except (ValueError, AttributeError, TypeError):
        raise FileError("The text is not in Google Takeout's form. Use the file as it came.") from None


def find_parent_id(given: str | None, own_id: str | None) -> str | None:
    if given is None:
        match = YOUTUBE_REPLY_ID.fullmatch(own_id or "")
    elif given.lower() in NO_PARENT:
        return None
    else:
        match = WHOLE_NUMBER.fullmatch(given)
    return match[1] if match else given


def _replies(value: object) -> list[Any] | None:
    """None where the cell is no list of replies, but a count of them."""
    if isinstance(value, str) and LIST_LITERAL.match(value):
        try:
            value = ast.literal_eval(value)
        except (ValueError, SyntaxError, MemoryError, RecursionError):
            raise FileError(
                "The list of replies is broken or cut short. Correct or empty that cell."
            ) from None
    return value if isinstance(value, list) else None
