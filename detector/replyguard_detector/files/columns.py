"""Which column, or JSON key, holds what."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from replyguard_detector.files.reading import OptionNeededError

# Clearest names first. Two names of one rank in a table make it ambiguous.
TEXT_NAMES = (
    ("textoriginal", "snippettextoriginal"),
    ("text", "comment", "commenttext", "livechattext"),
    ("textdisplay", "snippettextdisplay", "commentbody", "commentcontent", "body", "content", "message"),
    ("comments", "kommentar", "commentaire", "comentario", "comentário", "texte", "texto"),
)
TAKEOUT_TIMES = ("commentcreatetimestamp", "livechatcreatetimestamp")
OTHER_NAMES = {
    "id": ("commentid", "livechatid", "cid", "id"),
    "parent_id": (
        *("parentid", "parentcommentid", "parentcid", "parent", "snippetparentid"),
        *("replytocid", "replytoid", "replytocommentid", "inreplytoid", "isreplyto", "replyto", "inreplyto"),
    ),
    "author": (
        *("author", "authorname", "authordisplayname", "snippetauthordisplayname", "commentauthor"),
        *("username", "user", "commenter", "displayname", "name", "autor", "auteur", "autore"),
    ),
    "author_id": ("authorid", "authorchannelid", "userid", "profileid"),
    "video_id": ("videoid", "snippetvideoid"),
    "video_title": ("videotitle", "title"),
    "time": (
        *("publishedat", "snippetpublishedat", "timestamp", "timeparsed", *TAKEOUT_TIMES, "createdat"),
        *("published", "datetime", "date", "commentdate", "publishedtime", "publishedtimetext", "time"),
    ),
    # The time of day beside a date, or the only time where the other is empty.
    "second_time": ("time", "timeaswritten"),
    "likes": ("likes", "likecount", "likescount", "snippetlikecount", "votecount", "votes"),
}
REPLIES_NAMES = ("replies", "comments", "children")
KNOWN_NAMES = {name for names in (*TEXT_NAMES, *OTHER_NAMES.values(), REPLIES_NAMES[:1]) for name in names}


class Columns(NamedTuple):
    text: str
    id: str | None
    parent_id: str | None
    author: str | None
    author_id: str | None
    video_id: str | None
    video_title: str | None
    time: str | None
    second_time: str | None
    likes: str | None
    replies: list[str]
    # Others that could hold the text just as well.
    rivals: list[str]
    takeout: bool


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


def missing_text_column(fields: Mapping[str, object], text_column: str | None) -> OptionNeededError:
    seen = ", ".join(repr(name[:30]) for name in list(fields)[:12]) or "nothing"
    wanted = (
        f"named {text_column!r}" if text_column else "with the comment's text, such as 'text' or 'comment'"
    )
    examples = {name: str(value)[:60] for name, value in islice(fields.items(), 40)}
    return OptionNeededError(
        f"There is no column or key {wanted}.", "text_column", examples, f"Found: {seen}."
    )


@lru_cache(maxsize=256)
def find_columns(names: tuple[str, ...], text_column: str | None) -> Columns | None:
    """None where no name is that of a text column."""
    candidates = text_candidates(names, text_column)
    if not candidates:
        return None
    text = "text" if "text" in candidates else candidates[0]
    others = [name for name in reversed(names) if name != text]
    # A remark in brackets, as in `Name (click to view profile)`, is no part of the name.
    by_plain_name = {plain(name.partition("(")[0]): name for name in others}
    by_plain_name |= {plain(name): name for name in others}
    found = {
        role: next((by_plain_name[name] for name in usual if name in by_plain_name), None)
        for role, usual in OTHER_NAMES.items()
    }
    if found["second_time"] == found["time"]:
        found["second_time"] = None
    takeout = plain(found["time"] or "") in TAKEOUT_TIMES
    if takeout or found["id"] == "cid":
        # Takeout and youtube-comment-downloader call the author a channel.
        found["author_id"] = found["author_id"] or by_plain_name.get("channelid" if takeout else "channel")
    return Columns(
        text=text,
        replies=[by_plain_name[name] for name in REPLIES_NAMES if name in by_plain_name],
        rivals=[name for name in candidates if name != text],
        takeout=takeout,
        **found,
    )
