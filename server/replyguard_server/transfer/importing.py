"""Puts a file of comments into a read-only collection, doubling nothing and overwriting nothing."""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import count, islice
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import func, select

from replyguard_detector.files.comment_file import CommentFile
from replyguard_detector.files.limits import FileError
from replyguard_detector.files.records import Record
from replyguard_server.database import db, storable
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import StoredComment
from replyguard_server.transfer.collections import ImportedComment, store_collection
from replyguard_server.transfer.likes import read_likes
from replyguard_server.transfer.times import Times
from replyguard_server.wording import counted

# Ids, names and titles are indexed, and PostgreSQL refuses a long entry.
MAX_ID_CHARACTERS = 200
# No two files share an id this long by chance. YouTube's have 20 characters or more.
UNIQUE_ID_CHARACTERS = 16
# How much of a collection a file must hold to be a later version of it. Comments do get deleted.
SHARE_OF_A_VERSION = 0.8


class Imported(NamedTuple):
    collection: Channel
    added: int
    repeated: int
    # Comments whose time was given, but not as a full date.
    vague_times: int
    # Comments whose likes were given, but not as a count, and the first of them.
    unread_likes: int
    first_unread: Record | None

    @property
    def summary(self) -> str:
        repeated = f" {self.repeated:,} were there already." if self.repeated else ""
        added = counted(self.added, "comment")
        summary = f"Imported {added} into the collection {self.collection.title!r}.{repeated}"
        if self.vague_times:
            summary += f" Times that are not full dates are kept as written: {self.vague_times:,}."
        if first := self.first_unread:
            summary += (
                f" Likes that cannot be read are stored as 0: {self.unread_likes:,}."
                f" {first.place} has {(first.likes or '')[:30]!r}."
            )
        return summary


def import_comments(
    comments: CommentFile,
    file_name: str,
    watch: Callable[[Iterator[ImportedComment]], Iterable[ImportedComment]] = iter,
) -> Imported:
    """`watch` sees each comment on its way into the database, to show progress."""
    if not len(comments):
        raise FileError("The file holds no comments. Check that it is the right one.")
    times, vague_times = Times(comments), 0
    unread_likes, first_unread = 0, None
    ids = _distinct_ids(comments)
    title = storable(PurePath(file_name.removesuffix(".gz")).stem)[:100]
    collection = _collection_for(comments, ids, title)

    def rows() -> Iterator[ImportedComment]:
        nonlocal vague_times, unread_likes, first_unread
        for record, own_id, head in zip(comments, ids, comments.thread_heads.tolist(), strict=True):
            time = times.of(record)
            vague_times += bool(time.as_written)
            if (likes := read_likes(record.likes)) is None:
                unread_likes, first_unread = unread_likes + 1, first_unread or record
            yield ImportedComment(
                id=own_id,
                text=record.text,
                thread_id=_thread_id(comments, ids, head) if record.parent_id else own_id,
                author_name=_author_name(record),
                author_id=_usable(record.author_id),
                video_id=_usable(record.video_id),
                video_title=record.video_title and record.video_title[:MAX_ID_CHARACTERS],
                published_at=time.moment,
                time_as_written=time.as_written,
                likes=likes or 0,
            )

    before = _size(collection)
    store_collection(collection, watch(rows()))
    added = _size(collection) - before
    return Imported(collection, added, len(comments) - added, vague_times, unread_likes, first_unread)


def _thread_id(comments: CommentFile, ids: list[str], head: int) -> str:
    """A thread whose top comment is not in the file keeps that comment's id, as it may come later."""
    return _usable(comments[head].parent_id) or ids[head]


def _digest(*parts: str | None) -> str:
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def _usable(given: str | None) -> str | None:
    return given and (storable(given) if len(given) <= MAX_ID_CHARACTERS else _digest(given))


def _distinct_ids(comments: CommentFile) -> list[str]:
    """The same on every import. A row that stands twice gets one id; two comments never share one."""
    ids: list[str] = []
    texts: dict[str, int] = {}
    copies: dict[str, int] = {}
    for record in comments:
        own_id = _usable(record.id)
        if own_id is None or texts.setdefault(own_id, hash(record.text)) != hash(record.text):
            own_id = _made_up_id(record)
            copies[own_id] = copy = copies.get(own_id, 0) + 1
            own_id = own_id if copy == 1 else f"{own_id}-{copy}"
        ids.append(own_id)
    return ids


def _made_up_id(record: Record) -> str:
    return _digest(record.id, record.text, record.author, record.parent_id, record.video_id)


def _collection_for(comments: CommentFile, ids: list[str], title: str) -> Channel:
    """An earlier import of this file, under any name; or of an older version of it; or a new collection."""
    stored = select(Channel).filter_by(youtube_id=None, removed=False)
    collections = db.session.scalars(stored.order_by(Channel.id)).all()
    for collection in collections:
        same_name = re.fullmatch(rf"{re.escape(title)}( #\d+)?", collection.title) is not None
        if _fits(comments, ids, collection, same_name=same_name):
            return collection
    taken = {collection.title for collection in collections}
    names = (title if number == 1 else f"{title} #{number}" for number in count(1))
    collection = Channel(title=next(name for name in names if name not in taken))
    with transaction():
        db.session.add(collection)
    return collection


def _fits(comments: CommentFile, ids: list[str], collection: Channel, *, same_name: bool) -> bool:
    pairs = zip(ids, comments, strict=True)
    shared, holds_more, shares_unique_id = 0, False, False
    while batch := dict(islice(pairs, 500)):
        stored = db.session.execute(
            select(StoredComment.youtube_id, StoredComment.text, StoredComment.author_name).where(
                StoredComment.channel_id == collection.id, StoredComment.youtube_id.in_(batch)
            )
        ).all()
        holds_more |= len(stored) < len(batch)
        if holds_more and not same_name:
            return False
        for own_id, text, author in stored:
            record = batch[own_id]
            is_unique = len(record.id or "") >= UNIQUE_ID_CHARACTERS
            # Line breaks change on their way through CSV, and authors change their names.
            if storable(record.text).splitlines() != (text or "").splitlines() or (
                not is_unique and author and record.author and author != storable(_author_name(record) or "")
            ):
                return False
            shares_unique_id |= is_unique
        shared += len(stored)
    return not holds_more or shares_unique_id or shared >= SHARE_OF_A_VERSION * _size(collection)


def _author_name(record: Record) -> str | None:
    return record.author and record.author[:MAX_ID_CHARACTERS]


def _size(collection: Channel) -> int:
    return db.session.scalar(select(func.count()).where(StoredComment.channel_id == collection.id)) or 0
