"""Searches around newly scored comments, and marks the campaigns that it finds.

Only a fixed number of neighbours is read, so a search costs the same on a channel of any size, and nothing
is stored but each comment's `campaign_id`.
"""

from collections.abc import Collection, Set
from operator import attrgetter
from typing import Any

from sqlalchemy import Row, desc, func, select, tuple_, update

from replyguard_server.campaigns.posts import Post
from replyguard_server.campaigns.search import find_campaigns
from replyguard_server.database import db
from replyguard_server.database.locks import lock_channel
from replyguard_server.database.planning import using
from replyguard_server.database.transactions import transaction
from replyguard_server.rules.flagging import rules_for
from replyguard_server.rules.reapplying import BATCH, reapply
from replyguard_server.tables.channels import Video
from replyguard_server.tables.comment_indexes import ALL_BY_THREAD, ALL_BY_TIME
from replyguard_server.tables.comments import Action, StoredComment

EARLIER = 2000
# A backfill goes from the newest comment to the oldest.
LATER = 500
# Of a longer thread, only the top comment and the latest are read.
IN_THREAD = 200

AnyRow = Row[*tuple[Any, ...]]
_IN_TIME = attrgetter("published_at", "id")
_SCORED = select(
    StoredComment.id,
    StoredComment.youtube_id,
    StoredComment.thread_id,
    StoredComment.video_id,
    StoredComment.author_id,
    StoredComment.published_at,
    StoredComment.text,
    StoredComment.scores["spam"].as_float(),
    StoredComment.action,
    StoredComment.campaign_id,
).where(StoredComment.model_version.is_not(None), StoredComment.text.is_not(None))


@transaction()
def mark_campaigns(channel_id: int, comment_ids: Set[int], thread_ids: Collection[str]) -> None:
    """A comment stays in its campaign until its text changes or expires."""
    if not lock_channel(channel_id):
        return
    rules, rows = rules_for(channel_id), _with_neighbours(channel_id, comment_ids, thread_ids)
    posts = [
        Post(
            id,
            # A file may name no authors.
            author or youtube_id,
            thread_id,
            youtube_id == thread_id,
            published_at,
            text,
            spam_score or 0,
            action is Action.KEEP or rules.exemption(author) is not None,
        )
        for id, youtube_id, thread_id, _, author, published_at, text, spam_score, action, _ in rows
    ]
    titles = select(Video.title).where(Video.id.in_({row.video_id for row in rows}))
    own_words = [
        *rules.channel_names,
        *rules.owner_names,
        *filter(None, db.session.scalars(titles)),
        *(post.text for post in posts if post.account == rules.owner_id and not post.warns),
    ]
    known = {id: campaign_id for id, *_, campaign_id in rows if campaign_id}
    joining: dict[int, int] = {}
    for campaign in find_campaigns(posts, own_words):
        ids = {post.id for post in campaign}
        campaign_id = min((known[id] for id in ids if id in known), default=min(ids))
        joining |= dict.fromkeys(ids.difference(known), campaign_id)
    if joining:
        changes = [{"id": id, "campaign_id": campaign_id} for id, campaign_id in joining.items()]
        db.session.execute(update(StoredComment), changes)
    # Scoring has just flagged these comments without regard to their campaigns.
    members = [*joining, *(row.id for row in rows if row.campaign_id and row.id in comment_ids)]
    for start in range(0, len(members), BATCH):
        reapply(channel_id, StoredComment.id.in_(members[start : start + BATCH]))


def _with_neighbours(channel_id: int, comment_ids: Set[int], thread_ids: Collection[str]) -> list[AnyRow]:
    """In order of time."""
    read = db.session.connection().execute
    in_threads = (StoredComment.channel_id == channel_id) & StoredComment.thread_id.in_(thread_ids)
    age = func.row_number().over(partition_by=StoredComment.thread_id, order_by=desc(StoredComment.id))
    ages = using(ALL_BY_THREAD, select(StoredComment.id, age.label("age"))).where(in_threads).subquery()
    is_near = (
        StoredComment.id.in_(comment_ids)
        | StoredComment.id.in_(select(ages.c.id).where(ages.c.age <= IN_THREAD))
        | (StoredComment.youtube_id == StoredComment.thread_id)
    )
    rows = read(using(ALL_BY_THREAD, _SCORED).where(in_threads, is_near)).all()
    if not rows:
        return []
    # With the id, since all the comments of a file may have one time.
    order, newest = (StoredComment.published_at, StoredComment.id), max(map(_IN_TIME, rows))
    channel = using(ALL_BY_TIME, select(StoredComment.id).filter_by(channel_id=channel_id))
    earlier = channel.where(tuple_(*order) < newest).order_by(*map(desc, order)).limit(EARLIER)
    later = channel.where(tuple_(*order) > newest).order_by(*order).limit(LATER)
    others = {*db.session.scalars(earlier), *db.session.scalars(later)}.difference(row.id for row in rows)
    return sorted([*rows, *read(_SCORED.where(StoredComment.id.in_(others)))], key=_IN_TIME)
