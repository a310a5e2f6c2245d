"""Which comments a click in the queue stands for, and what acting on them would touch."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass

from sqlalchemy import select

from replyguard_server.database import db
from replyguard_server.database.planning import using
from replyguard_server.decisions.history import WANTED
from replyguard_server.review.selection import Selection
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD
from replyguard_server.tables.comments import GONE, THREAT_PRIORITY, Action, Flag, StoredComment, Visibility
from replyguard_server.tables.decisions import FINAL_ACTIONS

MOST_AT_ONCE = 20_000
STILL_THERE = (Visibility.PUBLISHED, Visibility.HELD)


@dataclass
class Reach:
    ids: list[int]
    text_hashes: set[int]
    authors: int
    kept: int
    # How many YouTube must be told of, and the threats among those.
    to_send: int
    threats: int
    # How many of the comments are neither abusive in their own words nor spam.
    not_abusive: int
    # Replies that are not chosen themselves, but vanish with their top comment.
    replies: int


def copies_by_leader(selection: Selection, shown: Mapping[int, int]) -> dict[int, list[int]]:
    """For each leader, the oldest matching comments with its text, as many as its card counted."""
    texts = select(StoredComment.text_hash, StoredComment.id).where(StoredComment.id.in_(shown))
    leaders = {text_hash: id for text_hash, id in db.session.execute(texts) if text_hash is not None}
    matches = selection.copies_of(list(leaders), StoredComment.text_hash, StoredComment.id)
    copies = defaultdict(list)
    for text_hash, id in db.session.execute(matches.order_by(StoredComment.id).limit(MOST_AT_ONCE)):
        copies[leaders[text_hash]].append(id)
    return {leader: ids[: shown[leader]] for leader, ids in copies.items()}


def edited_among(channel: Channel, ids: Collection[int], seen_texts: Container[int | None]) -> list[int]:
    """The comments whose text is none of those that the person saw."""
    query = select(StoredComment.id, StoredComment.channel_id, StoredComment.text_hash)
    return [
        id
        for id, channel_id, text_hash in db.session.execute(query.where(StoredComment.id.in_(ids)))
        if channel_id == channel.id and text_hash not in seen_texts
    ]


def all_matching(selection: Selection, action: Action) -> list[int]:
    """Leaves out what already has this decision, so that a repeat goes on where a capped one stopped."""
    query = selection.select(StoredComment.id).where(StoredComment.action.is_distinct_from(action))
    if action is Action.HOLD:
        # Holding everything must not quietly take back a rejection that is still in its minute.
        query = query.where(StoredComment.action.is_(None) | StoredComment.action.not_in(FINAL_ACTIONS))
    return list(
        db.session.scalars(query.where(StoredComment.visibility.in_(STILL_THERE)).limit(MOST_AT_ONCE))
    )


def reach_of(channel: Channel, ids: Collection[int], action: Action) -> Reach:
    columns = "id channel_id youtube_id thread_id author_id flag visibility action priority text_hash"
    query = select(*(getattr(StoredComment, name) for name in columns.split())).where(
        StoredComment.id.in_(ids)
    )
    comments = [
        comment
        for comment in db.session.execute(query)
        if comment.channel_id == channel.id
        and comment.visibility is not Visibility.REJECTED
        and (action is Action.KEEP or comment.author_id != channel.youtube_id)
    ]
    chosen = {comment.id for comment in comments}
    to_send = [comment for comment in comments if comment.visibility not in (WANTED[action], *GONE)]
    in_threads = select(StoredComment.id).where(
        StoredComment.channel_id == channel.id,
        StoredComment.thread_id.in_([top.thread_id for top in comments if top.youtube_id == top.thread_id]),
        StoredComment.visibility.in_(STILL_THERE),
    )
    return Reach(
        ids=sorted(chosen),
        text_hashes={comment.text_hash for comment in comments} - {None},
        kept=sum(comment.action is Action.KEEP for comment in comments),
        to_send=len(to_send),
        threats=sum(comment.priority >= THREAT_PRIORITY for comment in to_send),
        authors=len({comment.author_id for comment in comments} - {None}),
        not_abusive=sum(comment.flag not in (Flag.ABUSIVE, Flag.SPAM) for comment in comments),
        replies=len(set(db.session.scalars(using(ALL_BY_THREAD, in_threads))) - chosen),
    )
