"""Which column, or JSON key, holds what."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from replyguard_detector.files.limits import FileError

# Clearest names first. Two names of one rank in a table make it ambiguous.
TEXT_NAMES = (
    ("textoriginal", "snippettextoriginal"),
    ("text", "comment", "commenttext"),
    ("textdisplay", "snippettextdisplay", "commentbody", "commentcontent", "body", "content", "message"),
    ("comments", "kommentar", "commentaire", "comentario", "comentário", "texte", "texto"),
)
OTHER_NAMES = {
    "id": ("commentid", "cid", "id"),
    "parent_id": ("parentid", "parentcommentid", "parent", "isreplyto", "replyto", "inreplyto"),
    "author": ("author", "authorname", "authordisplayname", "username", "user", "commenter", "name"),
    "author_id": ("authorid", "authorchannelid"),
    "video_id": ("videoid",),
    "video_title": ("videotitle", "title"),
    "time": (
        "publishedat",
        "timestamp",
        "timeparsed",
        "commentcreatetimestamp",
        "createdat",
        "published",
        "datetime",
        "date",
    ),
    "likes": ("likecount", "likes", "votes"),
    "replies": ("replies",),
}
KNOWN_NAMES = {name for names in (*TEXT_NAMES, *OTHER_NAMES.values()) for name in names}


class Columns(NamedTuple):
    text: str
    id: str | None
    parent_id: str | None
    author: str | None
    author_id: str | None
    video_id: str | None
    video_title: str | None
    time: str | None
    likes: str | None
    replies: str | None


def plain(name: str) -> str:
    """`Comment Text`, `comment_text` and `commentText` are one name."""
    return re.sub(r"[\W_]", "", normalize("NFKC", name).casefold())


def text_candidates(names: Iterable[str], text_column: str | None) -> list[str]:
    names = list(names)
    if text_column in names:
        return [name for name in names if name == text_column]
    for rank in [(plain(text_column),)] if text_column else TEXT_NAMES:
        if found := [name for name in names if plain(name) in rank]:
            return found
    return []


def missing_text_column(names: Iterable[str], text_column: str | None) -> str:
    seen = ", ".join(repr(name[:30]) for name in list(names)[:12] if name) or "nothing"
    wanted = (
        f"named {text_column!r}" if text_column else "with the comment's text, such as 'text' or 'comment'"
    )
    return f"There is no column or key {wanted} (found: {seen}). Add one, or name it with --text-column."


@lru_cache(maxsize=256)
def find_columns(names: tuple[str, ...], text_column: str | None) -> Columns:
    candidates = text_candidates(names, text_column)
    if not candidates:
        raise FileError(missing_text_column(names, text_column))
    text = "text" if "text" in candidates else candidates[0]
    by_plain_name = {plain(name): name for name in reversed(names) if name != text}
    found = {
        role: next((by_plain_name[name] for name in usual if name in by_plain_name), None)
        for role, usual in OTHER_NAMES.items()
    }
    if found["id"] == "cid":
        # youtube-comment-downloader calls the author's id `channel`.
        found["author_id"] = by_plain_name.get("channel")
    return Columns(text=text, **found)
