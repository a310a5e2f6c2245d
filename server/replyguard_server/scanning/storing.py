"""Saves comments from YouTube: adds new ones, and updates those that are stored already."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Row, insert, literal, select, update

from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.database.bulk import insert_comments
from replyguard_server.database.planning import using
from replyguard_server.decisions.delivery import recently_sent
from replyguard_server.decisions.edits import outdate_decisions
from replyguard_server.scanning.turn import Turn
from replyguard_server.tables.base import UtcDateTime
from replyguard_server.tables.comments import (
    BY_YOUTUBE_ID,
    UNSCORED_BY_ARRIVAL,
    EarlierText,
    Flag,
    StoredComment,
    Visibility,
    hash_text,
)
from replyguard_server.youtube.resources import RemoteComment

_KNOWN = select(
    StoredComment.youtube_id,
    StoredComment.id,
    StoredComment.text,
    StoredComment.refreshed_at,
    StoredComment.author_name,
    StoredComment.visibility,
    StoredComment.reply_surplus,
    StoredComment.likes,
)
_NO_VERDICT = {
    "model_version": None,
    "score": None,
    "own_score": None,
    "kind_bits": 0,
    "spans": None,
    "unchecked": None,
    "language": None,
    "spam": None,
    "target": None,
    "scores": None,
    "campaign_id": None,
    "learnt_score": None,
    "text_kept": False,
    "flag": Flag.UNCHECKED,
    "flag_reason": None,
    "spam_reason": None,
    "priority": 0,
}

UNSCORED = using(UNSCORED_BY_ARRIVAL, select(StoredComment.thread_id)).where(
    StoredComment.model_version.is_(None), StoredComment.text.is_not(None)
)

AnyRow = Row[*tuple[Any, ...]]
Known = dict[str, AnyRow]


def store(turn: Turn, found: Iterable[tuple[RemoteComment, int | None]]) -> Known:
    """Store comments, each with the id of its video. Returns those that were there before, by YouTube id."""
    by_id = {comment.id: (comment, video_id) for comment, video_id in found}
    connection = db.session.connection()
    wanted = (
        using(BY_YOUTUBE_ID, _KNOWN)
        .filter_by(channel_id=turn.channel.id)
        .where(StoredComment.youtube_id.in_(by_id))
    )
    known = {row.youtube_id: row for row in connection.execute(wanted)}
    moment = now()
    new = [
        {
            "channel_id": turn.channel.id,
            "video_id": video_id,
            "youtube_id": comment.id,
            "thread_id": comment.thread_id,
            "author_id": comment.author_id,
            "author_name": comment.author_name,
            "text": comment.text,
            "text_hash": hash_text(comment.text),
            "published_at": comment.published_at,
            "refreshed_at": moment,
            "visibility": _visibility(comment),
            "likes": comment.likes,
            "live": turn.is_live(comment.updated_at),
        }
        for comment, video_id in by_id.values()
        if comment.id not in known
    ]
    insert_comments(new)
    if known:
        _refresh(turn, [(row, by_id[id][0]) for id, row in known.items()])
    return known


def _visibility(comment: RemoteComment) -> Visibility:
    return Visibility.HELD if comment.held else Visibility.PUBLISHED


def _change(ids: Iterable[int], *conditions: Any, **values: Any) -> None:
    change = update(StoredComment).where(StoredComment.id.in_(ids), *conditions).values(values)
    db.session.connection().execute(change)


def _refresh(turn: Turn, pairs: list[tuple[AnyRow, RemoteComment]]) -> None:
    for row, comment in pairs:
        if comment.text != row.text:
            _replace_text(turn, row, comment)
        if (comment.author_name, comment.likes) != (row.author_name, row.likes):
            _change([row.id], author_name=comment.author_name, likes=comment.likes)
        if _visibility(comment) != row.visibility and row.visibility is not Visibility.REJECTED:
            move([row.id], row.visibility, _visibility(comment))
    _change([row.id for row, _ in pairs], refreshed_at=now())


def _replace_text(turn: Turn, row: AnyRow, comment: RemoteComment) -> None:
    # Text that had expired and is back unchanged is no edit.
    edited = row.text is not None or comment.updated_at > row.refreshed_at
    if row.text is not None:
        columns = [
            StoredComment.text,
            StoredComment.own_score,
            StoredComment.flag,
            StoredComment.refreshed_at,
        ]
        before = select(StoredComment.id, literal(now(), UtcDateTime), *columns).filter_by(id=row.id)
        names = ["comment_id", "replaced_at", *(column.key for column in columns)]
        db.session.execute(insert(EarlierText).from_select(names, before))
    live = edited and turn.is_live(comment.updated_at)
    _change([row.id], text=comment.text, text_hash=hash_text(comment.text), live=live, **_NO_VERDICT)
    if edited:
        outdate_decisions(row.id)


def move(ids: list[int], source: Visibility, target: Visibility) -> None:
    """Record a change of visibility, except just after one of our decisions, when listings lag behind."""
    if settled := set(ids) - recently_sent(ids):
        _change(settled, StoredComment.visibility == source, visibility=target)
