"""JSON and JSON lines, with the layouts of YouTube's API and of the common download tools."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from replyguard_detector.files.columns import REPLIES_NAMES, find_columns
from replyguard_detector.files.limits import MAX_DOCUMENT_CHARACTERS, FileError
from replyguard_detector.files.records import Rows

DECODER = json.JSONDecoder(strict=False)
NOT_SPACE = re.compile(r"\S")
LIST_KEYS = ("comments", "items", "data", "results", "replies")


def read_json(lines: Iterable[str], text_column: str | None) -> Rows:
    """The lines are read more than once."""
    try:
        for line_number, value in _values(lines):
            for number, fields in enumerate(_comments(value, line_number, text_column), 1):
                yield f"Line {line_number}" + ("" if fields is value else f", comment {number}"), fields
    except RecursionError:
        raise FileError(
            "The JSON is nested too deeply to be comments. Check that it is the right file."
        ) from None


def _values(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    first = True
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = DECODER.decode(line)
        except ValueError as error:
            if first:
                yield from _values_over_lines(lines)
                return
            raise _broken(number, error, "") from None
        first = False
        yield number, value


def _values_over_lines(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    size = 0
    for line in lines:
        if (size := size + len(line)) > MAX_DOCUMENT_CHARACTERS:
            raise FileError("The first line is not whole JSON, and the file is over 100 MB. Use JSON lines.")
    text = "".join(lines)
    number, counted, end = 1, 0, 0
    while start := NOT_SPACE.search(text, end):
        number += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, end = DECODER.raw_decode(text, counted)
        except ValueError as error:
            line_number = getattr(error, "lineno", number)
            origin = f", in the value that starts on line {number}" if line_number != number else ""
            raise _broken(line_number, error, origin) from None
        yield number, value


def _broken(line_number: int, error: ValueError, origin: str) -> FileError:
    cause = (
        error.msg.removesuffix(" at").removesuffix(" starting")
        if isinstance(error, json.JSONDecodeError)
        else error
    )
    return FileError(f"Line {line_number} is not valid JSON ({cause}{origin}). Correct or remove it.")


def _comments(value: Any, line_number: int, text_column: str | None) -> Iterator[dict[str, Any]]:
    def within(inner: Any) -> Iterator[dict[str, Any]]:
        return _comments(inner, line_number, text_column)

    match value:
        case str():
            yield {text_column or "text": value}
        case list():
            for item in value:
                yield from within(item)
        case {"kind": "youtube#commentThreadListResponse" | "youtube#commentListResponse"}:
            yield from within(value.get("items", []))
        case {"snippet": {"topLevelComment": {"snippet": dict()} as top} as thread}:
            yield _from_api(top, thread.get("videoId"))
            match value:
                case {"replies": {"comments": list(replies)}}:
                    for reply in within(replies):
                        yield reply | {"video_id": thread.get("videoId")}
        case {"snippet": {"textOriginal": str()} | {"textDisplay": str()}}:
            yield _from_api(value, None)
        case dict() if _is_a_comment(value, text_column):
            yield value
        case {"entries": list(videos), "extractor": _}:
            yield from within(videos)
        case {"comments": list(comments), "title": title}:  # yt-dlp
            for comment in within(comments):
                yield {"video_id": value.get("id"), "video_title": title} | comment
        case {"extractor": _} | {"comments": None, "title": _}:
            raise FileError("This yt-dlp file holds no comments. Run yt-dlp again with --write-comments.")
        case dict():
            lists = [value[key] for key in LIST_KEYS if isinstance(value.get(key), list)]
            yield from within(lists) if lists else [value]
        case _:
            raise FileError(
                f'Line {line_number} holds {json.dumps(value)}, not a comment. Write {{"text": "..."}}.'
            )


def _is_a_comment(value: dict[str, Any], text_column: str | None) -> bool:
    """As opposed to an envelope, which may have a `message` of its own beside its `data`."""
    columns = find_columns(tuple(value), text_column)
    if columns is None or not isinstance(value[columns.text], str):
        return False
    lists = [value[key] for key in LIST_KEYS if key not in REPLIES_NAMES and isinstance(value.get(key), list)]
    return columns.text in ("text", "comment") or not any(
        isinstance(item, dict) for items in lists for item in items
    )


def _from_api(comment: dict[str, Any], video_id: str | None) -> dict[str, Any]:
    snippet = comment["snippet"]
    author = snippet.get("authorChannelId")
    return {
        "id": comment.get("id"),
        "text": snippet.get("textOriginal") or _without_html(str(snippet.get("textDisplay", ""))),
        "parent_id": snippet.get("parentId"),
        "author": snippet.get("authorDisplayName"),
        "author_id": author.get("value") if isinstance(author, dict) else None,
        "video_id": snippet.get("videoId", video_id),
        "published_at": snippet.get("publishedAt"),
        "likes": snippet.get("likeCount"),
    }


def _without_html(text: str) -> str:
    # Only the tags that YouTube writes, since a page fetched as plain text may hold any "<".
    return html.unescape(re.sub(r"</?(?:a|b|i|s|del)(?: [^<>]*)?>", "", re.sub(r"<br ?/?>", "\n", text)))
