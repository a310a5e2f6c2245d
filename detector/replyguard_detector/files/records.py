"""Turns rows of named fields into comments."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from replyguard_detector.files.columns import find_columns, missing_text_column
from replyguard_detector.files.limits import MAX_TEXT_CHARACTERS, FileError
from replyguard_detector.files.reading import Reading
from replyguard_detector.verdict import Comment

# Each row comes with its place, such as "Line 7", for messages.
Rows = Iterator[tuple[str, dict[str, Any]]]

YOUTUBE_REPLY_ID = re.compile(r"(Ug[\w-]{18,}|z[\w-]{28,})\.[\w-]+")
# Programs that make a column of numbers with gaps in it write 7 as 7.0.
WHOLE_NUMBER = re.compile(r"(\d+)\.0")
LIST_LITERAL = re.compile(r"""\[\s*(['"]|\]$)""")
TAKEOUT_TEXT = re.compile(r'\{\s*"(text|takeoutSegments)"\s*:')
# How R, pandas, databases and spreadsheets write a missing value.
MISSING = {"na", "<na>", "n/a", "#n/a", "nan", "nat", "null", "none", "nil", "undefined", "\\n", "-"}
NO_PARENT = {*MISSING, "root", "false"}


class Record(NamedTuple):
    id: str | None
    text: str
    parent_id: str | None
    author: str | None
    author_id: str | None
    video_id: str | None
    video_title: str | None
    time: str | None
    time_of_day: str | None
    likes: str | None
    place: str
    # The row as it stood in the file.
    fields: dict[str, Any]

    @property
    def comment(self) -> Comment:
        return Comment(self.text, self.id, self.parent_id, self.author, self.video_title)


def read_records(rows: Rows, reading: Reading) -> Iterator[Record]:
    for number, (place, fields) in enumerate(rows, 1):
        try:
            yield from _records(place, fields, reading, f"row-{number}")
        except FileError as error:
            error.args = (f"{place}: {error}",)
            raise


def _records(place: str, fields: dict[str, Any], reading: Reading, spare_id: str) -> Iterator[Record]:
    columns = find_columns(tuple(fields), reading.text_column)
    if columns is None:
        raise missing_text_column(fields, reading.text_column)
    for rival in columns.rivals:
        if fields[rival] and fields[rival] != fields[columns.text]:
            reading.note(f"The comments were taken from {columns.text!r}, not {rival!r}.", "text_column")

    def cell(name: str | None) -> str | None:
        value = fields.get(name) if name else None
        if isinstance(value, dict):
            value = next((value[key] for key in ("name", "displayName", "value", "id") if key in value), None)
        return None if value is None or isinstance(value, dict | list) else str(value).strip() or None

    def present(name: str | None) -> str | None:
        value = cell(name)
        return None if value is None or value.lower() in MISSING else value

    replies = []
    for name in columns.replies:
        if (listed := _replies(fields[name])) is not None:
            replies += listed
            fields = {key: value for key, value in fields.items() if key != name}
    for name, value in fields.items():
        if isinstance(value, list) and _holds_comments(value, reading):
            reading.note(
                f"The texts under {name!r} were skipped. If they are replies, name that key 'replies'."
            )
    own_id = cell(columns.id) or (spare_id if replies else None)
    parent_id = find_parent_id(cell(columns.parent_id), own_id)
    text = _text(fields[columns.text])
    # Takeout's headers follow the account's language, and the column is then named by the user.
    if (columns.takeout or reading.text_column) and TAKEOUT_TEXT.match(text):
        text = _takeout_text(text)
    time, second_time = present(columns.time), present(columns.second_time)
    record = Record(
        id=own_id,
        text=text,
        parent_id=None if parent_id == own_id else parent_id,
        author=cell(columns.author),
        author_id=present(columns.author_id),
        video_id=present(columns.video_id),
        video_title=cell(columns.video_title),
        time=time or second_time,
        time_of_day=time and second_time,
        likes=present(columns.likes),
        place=place,
        fields=fields,
    )
    yield record

    for number, reply in enumerate(replies, 1):
        given = reply if isinstance(reply, dict) else {columns.text: reply}
        inherited = {
            columns.id or "id": f"{own_id}.{number}",
            columns.parent_id or "parent_id": own_id,
            **{name: fields[name] for name in (columns.video_id, columns.video_title) if name},
        }
        for nested in _records(place, inherited | given, reading, f"{own_id}.{number}"):
            if nested.time is None:
                nested = nested._replace(time=record.time, time_of_day=record.time_of_day)
            yield nested._replace(parent_id=nested.parent_id or own_id)


def _holds_comments(items: list[Any], reading: Reading) -> bool:
    return any(isinstance(item, dict) and find_columns(tuple(item), reading.text_column) for item in items)


def _text(value: object) -> str:
    if value is None or isinstance(value, dict | list | bool):
        raise FileError(f"The comment's text is {json.dumps(value)[:40]}. Write it as a string.")
    text = str(value)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise FileError(f"The comment is over {MAX_TEXT_CHARACTERS:,} characters. Split or remove it.")
    return text


def _takeout_text(cell: str) -> str:
    try:
        parts = json.loads(f"[{cell}]", strict=False)
        segments = [segment for part in parts for segment in part.get("takeoutSegments", [part])]
        return "".join(segment.get("text", "") for segment in segments)
    except (ValueError, AttributeError, TypeError):
        raise FileError("The text is not in Google Takeout's form. Use the file as it came.") from None


def find_parent_id(given: str | None, own_id: str | None) -> str | None:
    if given is None or given.lower() in NO_PARENT:
        given, match = None, YOUTUBE_REPLY_ID.fullmatch(own_id or "")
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
    if isinstance(value, dict):
        value = next((inner for inner in value.values() if isinstance(inner, list)), None)
    return value if isinstance(value, list) else None
