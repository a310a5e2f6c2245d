"""The waiting comments of each spam campaign, as one card shows them."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func

from replyguard_server.database import db
from replyguard_server.review.selection import Selection
from replyguard_server.tables.comment_indexes import IN_CAMPAIGN, SPAM_BY_CAMPAIGN
from replyguard_server.tables.comments import StoredComment

# A card decides only the texts that it shows, so a larger campaign takes several.
MOST_TEXTS = 30
MOST_COMMENTS = 200


@dataclass
class Campaign:
    id: int
    # All that a decision on the card applies to.
    comment_ids: list[int]
    accounts: int | None  # None where an imported file does not name every author.
    # The id of the first comment with each text, oldest first, and how many have that text.
    copies: dict[int, int]
    left_out: int


def campaigns_of(selection: Selection, before: int | None, limit: int) -> list[Campaign]:
    key = StoredComment.campaign_id
    sizes = selection.select(key, func.count(), index=SPAM_BY_CAMPAIGN).where(IN_CAMPAIGN)
    sizes = sizes.group_by(key).order_by(key.desc()).limit(limit)
    found = db.session.execute(sizes if before is None else sizes.where(key < before)).all()
    campaigns = (_campaign(selection, id, size) for id, size in found)
    # Someone may have decided one between the two queries.
    return [campaign for campaign in campaigns if campaign.comment_ids]


def _campaign(selection: Selection, campaign_id: int, size: int) -> Campaign:
    columns = (StoredComment.id, StoredComment.text_hash, StoredComment.author_id)
    members = selection.select(*columns, index=SPAM_BY_CAMPAIGN).where(
        StoredComment.campaign_id == campaign_id
    )
    oldest = members.order_by(StoredComment.published_at, StoredComment.id).limit(MOST_COMMENTS)
    rows = db.session.execute(oldest).all()
    firsts: dict[int, int] = {}
    for id, text_hash, _ in rows:
        if len(firsts) < MOST_TEXTS:
            firsts.setdefault(text_hash, id)
    shown = [row for row in rows if row.text_hash in firsts]
    authors = {row.author_id for row in shown}
    return Campaign(
        campaign_id,
        [row.id for row in shown],
        None if None in authors else len(authors),
        Counter(firsts[row.text_hash] for row in shown),
        max(0, size - len(shown)),
    )
